//! Finds the edges of the input's graph by their nodes, for `edge(a, b)`.

use super::index::Hasher;
use super::{Slot, Values};

/// A free place. No edge looks like it, because no row has all its bits set.
const FREE: u64 = u64::MAX;
/// The key of two labels that are not both in the graph.
const NO_KEY: u64 = u64::MAX;
/// How many places are fetched together while the table is built.
const ROWS_AT_ONCE: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::spec) struct EdgeLookup {
    pub(in crate::spec) ends: [Slot; 2],
    pub(in crate::spec) is_directed: bool,
    /// The column whose value is wanted. Without one, the result says whether the edge exists.
    pub(in crate::spec) column: Option<Slot>,
}

/// Gives each pair of nodes a number of its own, which is its key.
#[derive(Clone, Copy, Debug)]
struct Keys {
    first_label: i64,
    /// A valid graph has fewer than 2^32 nodes.
    nodes: u32,
    is_directed: bool,
}

impl Keys {
    #[inline(always)]
    fn of(self, from: i64, to: i64) -> u64 {
        let [from, to] = [from, to].map(|label| label.wrapping_sub(self.first_label) as u64);
        let (low, high, nodes) = (from.min(to), from.max(to), u64::from(self.nodes));
        match (high < nodes, self.is_directed) {
            (false, _) => NO_KEY,
            (true, true) => from * nodes + to,
            (true, false) => low * nodes + high,
        }
    }
}

/// A hash table with open addressing. Unlike an [index](super::index::Index), it has the keys in its places, so
/// that a search waits for memory only once.
#[derive(Debug)]
pub(super) struct EdgeTable {
    version: u64,
    keys: Keys,
    /// The low bits of a place are the first row that has some key. The others are as much of that key as fits.
    places: Vec<u64>,
    row_bits: u32,
    /// The key of each row, if the graph is so large that a place lacks the room for it.
    whole_keys: Vec<u64>,
    hasher: Hasher,
    /// Each later row between the same nodes, after that first row.
    repeats: Vec<[usize; 2]>,
    /// For some columns, a copy in which a first row has the preferred value among its repeats.
    best: Vec<(Slot, Vec<i64>)>,
}

impl EdgeTable {
    fn new(starts: &[i64], ends: &[i64], is_directed: bool, version: u64) -> Self {
        let widen = |(low, high): (i64, i64), &label: &i64| (low.min(label), high.max(label));
        let (first_label, last_label) = starts.iter().chain(ends).fold((i64::MAX, i64::MIN), widen);
        let nodes = last_label.abs_diff(first_label).min(u64::from(u32::MAX - 1)) as u32 + 1;
        let (keys, row_bits) = (Keys { first_label, nodes, is_directed }, (2 * starts.len() + 1).ilog2());
        let whole_keys = match u64::from(nodes).pow(2).leading_zeros() < row_bits {
            true => starts.iter().zip(ends).map(|(&from, &to)| keys.of(from, to)).collect(),
            false => Vec::new(),
        };
        let (places, hasher, (repeats, best)) =
            (vec![FREE; 2 * starts.len() + 1], Hasher::new(), Default::default());
        let mut table = Self { version, keys, places, row_bits, whole_keys, hasher, repeats, best };
        let (mut rows, mut searches) = (0.., [(0, 0); ROWS_AT_ONCE]);
        for (starts, ends) in starts.chunks(ROWS_AT_ONCE).zip(ends.chunks(ROWS_AT_ONCE)) {
            table.start_searches(starts, ends, &mut searches);
            for (&(key, home), row) in searches[..starts.len()].iter().zip(&mut rows) {
                match table.search(key, home) {
                    Ok(first) => table.repeats.push([first, row]),
                    Err(free) => table.places[free] = key << row_bits | row as u64,
                }
            }
        }
        table
    }

    /// Finds the key of each edge and the place where its search starts, and lets the processor fetch those places.
    #[inline(always)]
    fn start_searches(&self, starts: &[i64], ends: &[i64], searches: &mut [(u64, usize)]) {
        for ((&from, &to), search) in starts.iter().zip(ends).zip(searches) {
            let key = self.keys.of(from, to);
            *search = (key, self.hasher.place(&[key as i64], self.places.len()));
            prefetch(&self.places[search.1]);
        }
    }

    /// The first row that has this key, or else the free place for it.
    #[inline(always)]
    fn search(&self, key: u64, home: usize) -> Result<usize, usize> {
        self.search_where(key, home, |row| self.whole_keys.get(row).is_none_or(|&whole| whole == key))
    }

    /// `is_wanted` gets each row whose place agrees with the key.
    #[inline(always)]
    fn search_where(
        &self,
        key: u64,
        mut place: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<usize, usize> {
        while self.places[place] != FREE {
            let row = self.places[place] ^ key << self.row_bits;
            if row >> self.row_bits == 0 && is_wanted(row as usize) {
                return Ok(row as usize);
            }
            place = if place + 1 == self.places.len() { 0 } else { place + 1 };
        }
        Err(place)
    }

    /// The values of a column for the first rows.
    fn column<'a>(&'a mut self, slot: Slot, values: &'a [i64], better: fn(i64, i64) -> i64) -> &'a [i64] {
        if !self.repeats.is_empty() && self.best.iter().all(|known| known.0 != slot) {
            let mut best = values.to_vec();
            self.repeats.iter().for_each(|&[first, later]| best[first] = better(best[first], values[later]));
            self.best.push((slot, best));
        }
        self.best.iter().find(|known| known.0 == slot).map_or(values, |known| &known.1)
    }
}

/// Starts to load a value into the processor's cache.
#[inline(always)]
fn prefetch(value: &u64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it changes no memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T2, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T2>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(*value);
}

impl Values {
    /// Replaces each of at most `N` starts by the result for its edge.
    pub(super) fn edges<const N: usize>(
        &self,
        edge: &EdgeLookup,
        starts: &mut [i64],
        ends: &[i64; N],
    ) -> Option<()> {
        let (mut cached, version) = (self.lookups.edges.borrow_mut(), self.versions[edge.ends[0]]);
        cached.take_if(|cached| cached.version != version);
        let table = cached.get_or_insert_with(|| {
            let [starts, ends] = edge.ends.map(|slot| &self.elements[slot]);
            EdgeTable::new(starts, ends, edge.is_directed, version)
        });
        let mut searches = [(0, 0); N];
        table.start_searches(starts, ends, &mut searches);
        if !table.whole_keys.is_empty() {
            let likely = searches[..starts.len()]
                .iter()
                .flat_map(|&(key, home)| table.search_where(key, home, |_| true));
            likely.for_each(|row| prefetch(&table.whole_keys[row]));
        }
        for (result, &(key, home)) in starts.iter_mut().zip(&searches) {
            let row = table.search(key, home).ok().filter(|_| key != NO_KEY);
            *result = if edge.column.is_some() { row? as i64 } else { row.is_some().into() };
        }
        if let Some(slot) = edge.column {
            let better = if self.lookups.prefers_largest { i64::max } else { i64::min };
            let values = table.column(slot, &self.elements[slot], better);
            starts.iter_mut().for_each(|row| *row = values[*row as usize]);
        }
        Some(())
    }
}
