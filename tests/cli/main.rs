//! Tests through the binaries, in one executable so that they link once.

mod build;
mod checker;
mod checker_peers;
mod confinement;
mod diff;
mod export;
mod export_peers;
mod export_portable;
mod game_checkers;
mod games;
mod harden;
mod judge;
mod languages;
mod packages_hydro;
mod packages_icpc;
mod packages_plain;
mod packages_polygon;
mod packages_support;
mod run;
mod setting;
mod stress;
mod subtasks;
mod support;
mod verify;
