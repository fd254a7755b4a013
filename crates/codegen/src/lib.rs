//! Lowers the SSA graph through Cranelift and installs the code.
