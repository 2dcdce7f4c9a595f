//! Response rules in the format of Valve's talker scripts.
