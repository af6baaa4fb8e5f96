//! The mistakes for the shapes of numbers, arrays, strings and pairs of values.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::iter::successors;

use super::{Data, Family};

/// An array has 2,000 elements. A quadratic program needs more operations than this, and a good one far fewer.
const SLOW: usize = 100_000;

pub(super) const FAMILIES: &[Family] = &[
    Family {
        spec: "a[300]: -1e18..1e18",
        uniform: "a=uniform",
        traps: &[
            ("a=near-min a=0..1e9", |data| data.any(|a| digits_by_division(a) != a.to_string().len())),
            ("a=near-max a=1..1e9", |data| data.any(|index| !(0..1_000_000_000).contains(&index))),
            ("a=near-zero", |data| data.any(|divisor| 100i64.checked_div(divisor).is_none())),
            ("a=near-power-of-2 a=1..max", |data| data.any(|a| (a as f64).log2() as u32 != a.ilog2())),
            ("a=near-power-of-10 a=1..max", |data| data.any(|a| (a as f64).log10() as u32 != a.ilog10())),
            ("a=near-square a=1..max", |data| data.any(|a| (a as f64).sqrt() as i64 != a.isqrt())),
            ("a=near-cube a=1..max", |data| {
                data.any(|a| ((a as f64).powf(1.0 / 3.0) as i64 + 1).pow(3) <= a)
            }),
            ("a=near-overflow a=1..2^31-1", |data| data.any(|a| (a as i32).checked_add(1).is_none())),
            ("a=prime a=2..1e6", |data| {
                data.array().iter().map(|&a| smallest_factor(a)).sum::<i64>() > 60_000_000
            }),
            ("a=semiprime a=2..1e10", |data| {
                data.array()[..3].iter().any(|&a| (30_000..a).contains(&smallest_factor(a)))
            }),
            ("a=highly-composite a=1..1e7", |data| {
                data.any(|a| 2 * (1..=a.isqrt()).filter(|d| a % d == 0).count() > 400)
            }),
            ("a=fibonacci a=1..max", |data| {
                data.array().windows(2).any(|pair| euclid_steps(pair[0], pair[1]) > 70)
            }),
            ("a=near-modulus", |data| data.any(|divisor| divisor % 1_000_000_007 == 0)),
        ],
    },
    Family {
        spec: "a[2000]: -1e9..1e9",
        uniform: "a=uniform",
        traps: &[
            ("a=equal", |data| quicksort(&mut data.array().to_vec(), |length| length / 3) > SLOW),
            ("a=few", |data| quicksort(&mut data.array().to_vec(), |length| length / 3) > SLOW),
            ("a=extremes", |data| data.any(|a| a >= 1_000_000_000)),
            ("a=sorted", |data| quicksort(&mut data.array().to_vec(), |_| 0) > SLOW),
            ("a=reversed", |data| scans(data.array(), |a, at, back| a[at - back] >= a[at]) > SLOW),
            ("a=nearly-sorted", |data| {
                !data.array().is_sorted() && quicksort(&mut data.array().to_vec(), |_| 0) > SLOW
            }),
            ("a=zigzag", |data| {
                data.array().windows(3).filter(|it| it[0] < it[1] && it[1] > it[2]).count() > 800
            }),
            ("a=mountain", |data| scans(data.array(), |a, at, back| a[at - back] < a[at - back + 1]) > SLOW),
            ("a=anti-quicksort", |data| {
                quicksort(&mut data.array().to_vec(), |length| (length - 1) / 2) > SLOW
            }),
            ("a=runs", |data| scans(data.array(), |a, at, back| a[at - back] == a[at]) > SLOW / 5),
            ("a=mostly-zero", |data| scans(data.array(), |a, at, back| a[at - back] == 0) > SLOW / 5),
            ("a=alternating a=-1200000..1200000", |data| {
                i32::try_from(data.array().windows(2).map(|pair| (pair[0] - pair[1]).abs()).sum::<i64>())
                    .is_err()
            }),
            ("a=progression", |data| {
                scans(data.array(), |a, at, back| a[at - back + 1] - a[at - back] == a[at] - a[at - 1]) > SLOW
            }),
            ("a=outlier", |data| bucket_sort(data.array()) > SLOW),
            ("a=outlier-first", |data| spread(&data.array()[1..]) != spread(data.array())),
            ("a=outlier-last", |data| spread(&data.array()[..1999]) != spread(data.array())),
            ("a=anti-hash a=1..max", |data| unordered_map(data.array()) > SLOW),
            ("a=anti-hash-sums a=1..max", |data| unordered_map(&prefix_sums(data.array())) > SLOW),
            ("a=anti-dict a=1..max", |data| python_dict(data.array()) > SLOW),
            ("a=anti-dict-sums a=0..max", |data| python_dict(&prefix_sums(data.array())) > SLOW),
        ],
    },
    Family {
        spec: "s: [a-z]{2048}",
        uniform: "s=uniform",
        traps: &[
            ("s=two", |data| naive_matches(data.text(0)) > 1000),
            ("s=periodic", |data| naive_matches(data.text(0)) > SLOW / 5),
            ("s=nearly-periodic", |data| {
                let has_period =
                    |text: &[u8]| (1..100).any(|period| text[period..] == text[..text.len() - period]);
                has_period(&data.text(0)[..500]) != has_period(data.text(0))
            }),
            ("s=palindrome", |data| data.text(0).iter().zip(data.text(0).iter().rev()).all(|(a, b)| a == b)),
            ("s=fibonacci-word", |data| {
                let prefix = &data.text(0)[..985];
                (1..prefix.len())
                    .filter(|&period| prefix[period..] == prefix[..prefix.len() - period])
                    .count()
                    > 5
            }),
            ("s=thue-morse", |data| hash(&data.text(0)[..1024]) == hash(&data.text(0)[1024..])),
        ],
    },
    Family {
        spec: "t: [a-z]{1024}\ns: [a-z]{1024}",
        uniform: "s=uniform",
        traps: &[("s=thue-morse-complement t=thue-morse", |data| {
            data.text(0) != data.text(1) && hash(data.text(0)) == hash(data.text(1))
        })],
    },
    Family {
        spec: "s: brackets {2000}",
        uniform: "s=uniform",
        traps: &[
            ("s=nested", |data| depths(data.text(0)).max() > Some(500)),
            ("s=flat", |data| depths(data.text(0)).filter(|&depth| depth == 0).count().pow(2) > SLOW),
        ],
    },
    Family {
        spec: "s: [a-z]{100}\nt: [a-z]{10..100}",
        uniform: "t=uniform",
        traps: &[
            ("t=copy(s)", |data| (data.text(0) < data.text(1)) != (data.text(0) <= data.text(1))),
            ("t=shuffle(s)", |data| {
                let sums = |text: &[u8]| {
                    [1, 2].map(|power| text.iter().map(|&it| u64::from(it).pow(power)).sum::<u64>())
                };
                (sums(data.text(0)) == sums(data.text(1))) != (data.text(0) == data.text(1))
            }),
            ("t=reverse(s)", |data| {
                data.text(0) != data.text(1) && data.text(0).iter().rev().eq(data.text(1))
            }),
            ("t=rotate(s)", |data| {
                data.lines[0].repeat(2).contains(&data.lines[1]) != data.lines[0].contains(&data.lines[1])
            }),
            ("t=part(s)", |data| {
                data.lines[0].find(&data.lines[1]).map(|at| at + 1) != data.lines[0].find(&data.lines[1])
            }),
            ("t=change(s)", |data| {
                (data.text(0)[1..9] == data.text(1)[1..9]) != (data.text(0) == data.text(1))
            }),
        ],
    },
    Family {
        spec: "a[20]: 1..1e6\nk: 1..1e9",
        uniform: "k=uniform",
        traps: &[
            ("k=sum(a)", |data| is_off_by_one(data, [data.array().iter().sum()].into_iter())),
            ("k=max(a)", |data| is_off_by_one(data, data.array().iter().copied().max().into_iter())),
            ("k=prefix(a)", |data| is_off_by_one(data, prefix_sums(data.array()).into_iter())),
        ],
    },
    Family {
        spec: "a[20]: 0..1000\nsum a >= 1\nsum a <= 19000",
        uniform: "a=uniform a=1..900",
        traps: &[
            ("sum=min", |data| 1i64.checked_div(data.array().iter().sum::<i64>() - 1).is_none()),
            ("sum=max", |data| data.array().iter().sum::<i64>().pow(2) > 300_000_000),
        ],
    },
];

impl Data {
    fn array(&self) -> &[i64] {
        &self.numbers[0]
    }

    fn any(&self, fails: impl Fn(i64) -> bool) -> bool {
        self.array().iter().any(|&number| fails(number))
    }

    fn text(&self, line: usize) -> &[u8] {
        self.lines[line].as_bytes()
    }
}

fn digits_by_division(number: i64) -> usize {
    successors(Some(number), |rest| Some(rest / 10)).take_while(|&rest| rest > 0).count()
}

fn smallest_factor(number: i64) -> i64 {
    (2..=number.isqrt()).find(|factor| number % factor == 0).unwrap_or(number)
}

fn euclid_steps(a: i64, b: i64) -> usize {
    successors(Some((a, b)), |&(a, b)| Some((b, a.checked_rem(b)?))).count()
}

fn prefix_sums(array: &[i64]) -> Vec<i64> {
    let next = |sum: &mut i64, number: &i64| {
        *sum += number;
        Some(*sum)
    };
    array.iter().scan(0, next).collect()
}

fn spread(array: &[i64]) -> i64 {
    array.iter().max().unwrap() - array.iter().min().unwrap()
}

/// The comparisons, with this position of the pivot.
fn quicksort(array: &mut [i64], pivot: fn(usize) -> usize) -> usize {
    let Some(last @ 1..) = array.len().checked_sub(1) else { return 0 };
    array.swap(pivot(last + 1), last);
    let mut smaller = 0;
    for at in 0..last {
        if array[at] < array[last] {
            array.swap(at, smaller);
            smaller += 1;
        }
    }
    array.swap(smaller, last);
    last + quicksort(&mut array[..smaller], pivot) + quicksort(&mut array[smaller + 1..], pivot)
}

/// The steps of walking back from each element for as long as it `goes_on`.
fn scans(array: &[i64], goes_on: fn(&[i64], usize, usize) -> bool) -> usize {
    (1..array.len()).map(|at| (1..=at).take_while(|&back| goes_on(array, at, back)).count()).sum()
}

/// The steps of sorting each of 1,000 buckets in quadratic time.
fn bucket_sort(array: &[i64]) -> usize {
    let (mut sizes, width) = (HashMap::<i64, usize>::new(), spread(array) / 1000 + 1);
    array.iter().for_each(|number| *sizes.entry(number / width).or_default() += 1);
    sizes.values().map(|size| size * size).sum()
}

/// The lengths of the chains that GCC's table walks.
fn unordered_map(keys: &[i64]) -> usize {
    let mut stored = BTreeSet::new();
    let walk = |&key: &i64| {
        stored.insert(key);
        let sizes = [13, 29, 59, 127, 257, 541, 1109, 2357];
        let buckets = sizes.into_iter().find(|&size| size >= stored.len() as i64).unwrap();
        stored.iter().filter(|&other| other % buckets == key % buckets).count()
    };
    keys.iter().map(walk).sum()
}

/// The slots that CPython's table visits. It grows when it is two thirds full.
fn python_dict(keys: &[i64]) -> usize {
    let (mut table, mut stored, mut seen, mut probes) = (vec![None; 8], Vec::new(), HashSet::new(), 0);
    let mut insert = |table: &mut Vec<Option<usize>>, key: usize| {
        let (mut slot, mut perturb) = (key % table.len(), key);
        while table[slot].is_some_and(|other| other != key) {
            perturb >>= 5;
            (slot, probes) = ((slot * 5 + perturb + 1) % table.len(), probes + 1);
        }
        table[slot] = Some(key);
    };
    for key in keys.iter().map(|&key| key as usize) {
        if seen.insert(key) {
            if stored.len() == table.len() * 2 / 3 {
                table = vec![None; (3 * stored.len()).next_power_of_two()];
                stored.iter().for_each(|&old| insert(&mut table, old));
            }
            stored.push(key);
        }
        insert(&mut table, key);
    }
    probes
}

/// The equal characters when the text is compared with each of its suffixes.
fn naive_matches(text: &[u8]) -> usize {
    (1..text.len()).map(|start| text[start..].iter().zip(text).take_while(|(a, b)| a == b).count()).sum()
}

fn hash(text: &[u8]) -> u64 {
    text.iter().fold(0, |hash, &letter| hash.wrapping_mul(131).wrapping_add(letter.into()))
}

fn depths(brackets: &[u8]) -> impl Iterator<Item = i64> {
    prefix_sums(&Vec::from_iter(brackets.iter().map(|&bracket| if bracket == b'(' { 1 } else { -1 })))
        .into_iter()
}

/// Whether `<` and `<=` count different numbers of these totals below `k`.
fn is_off_by_one(data: &Data, mut totals: impl Iterator<Item = i64>) -> bool {
    totals.any(|total| (total < data.numbers[1][0]) != (total <= data.numbers[1][0]))
}
