//! Object layout, allocation and garbage collection.
