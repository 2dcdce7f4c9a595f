//! Rules for designers, compiled to ACT-R.
