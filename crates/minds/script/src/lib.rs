//! Lua scripts as minds.
