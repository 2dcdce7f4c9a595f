//! Statecharts in SCXML.
