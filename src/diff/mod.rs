//! How two outputs differ, for people to read. A diff never decides a verdict.
