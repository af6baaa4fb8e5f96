//! The input language: one description of an input, from which all else is derived.
