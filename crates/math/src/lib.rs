//! The functions of java.lang.Math and StrictMath.
