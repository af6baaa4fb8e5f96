//! Outside programs: languages, the compile cache, limits and confinement.
