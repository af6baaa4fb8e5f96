//! The shapes that derive a value from another one, as in `t=reverse(s)` and `k=sum(a)`.

use crate::random::Random;

pub(in crate::spec) struct Relation {
    pub(in crate::spec) name: &'static str,
    pub(in crate::spec) about: &'static str,
    /// Whether the result may be shorter than the source.
    pub(in crate::spec) may_be_shorter: bool,
    pub(in crate::spec) derive: Derive,
}

/// It changes a copy of the source, which is not empty, and gets the wanted length and the range.
type Derive = fn(&mut Random, &mut Vec<i64>, usize, (i64, i64)) -> Option<()>;

const COPY: Relation = Relation {
    name: "copy",
    about: "mishandling two equal strings or arrays",
    may_be_shorter: false,
    derive: |_, _, _, _| Some(()),
};

pub(in crate::spec) const RELATIONS: &[Relation] = &[
    COPY,
    Relation {
        name: "shuffle",
        about: "comparing only sums or counts; the same elements in another order",
        derive: |random, items, _, _| {
            random.shuffle(items);
            Some(())
        },
        ..COPY
    },
    Relation {
        name: "reverse",
        about: "trying only one direction",
        derive: |_, items, _, _| {
            items.reverse();
            Some(())
        },
        ..COPY
    },
    Relation {
        name: "rotate",
        about: "missing a match that goes round the end",
        derive: |random, items, length, _| {
            items.rotate_left((1 + random.index(length.max(2) - 1)) % length);
            Some(())
        },
        ..COPY
    },
    Relation {
        name: "part",
        about: "a search that is never tested on a match; consecutive elements of the source",
        may_be_shorter: true,
        derive: |random, items, length, _| {
            let starts = [0, items.len() - length, random.index(items.len() - length + 1)];
            items.drain(..*random.pick(&starts));
            items.truncate(length);
            Some(())
        },
    },
    Relation {
        name: "change",
        about: "comparing only some of the elements; one element differs by one",
        derive: |random, items, length, range| {
            let places = [0, length - 1, random.index(length), random.index(length)];
            let place = *random.pick(&places);
            neighbour(random, items[place], range).map(|other| items[place] = other)
        },
        ..COPY
    },
];

/// The expressions that relate a number to an array or a column. `+1` or `-1` after them is one off.
pub(in crate::spec) const TOTALS: [(&str, &str); 3] = [
    ("sum", "< in place of <= when a number equals the total"),
    ("max", "< in place of <= when a number equals the largest element"),
    ("prefix", "being off by one when a number equals the sum of the first few elements"),
];

/// A number of the range that differs from this one by 1.
pub(super) fn neighbour(random: &mut Random, number: i64, (low, high): (i64, i64)) -> Option<i64> {
    let step = *random.pick(&[-1, 1]);
    [step, -step]
        .into_iter()
        .filter_map(|step| number.checked_add(step))
        .find(|other| (low..=high).contains(other))
}
