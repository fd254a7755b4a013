//! The SSA graph and its passes.
