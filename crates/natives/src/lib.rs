//! The native methods of the JDK's class library.
