//! Translates stack bytecode into a register form.
