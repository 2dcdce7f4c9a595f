//! Hierarchical task networks in HDDL.
