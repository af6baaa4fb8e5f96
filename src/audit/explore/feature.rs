//! A feature is anything that sets some inputs apart from the others. Good tests have many different features.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::audit::answer::Answer;
use crate::audit::probe::Site;
use crate::spec::sketch::{Property, Sketch};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum FeatureFamily {
    /// A property of the input, alone and together with the kind of its answer.
    Basic,
    Fine,
    BasicAndKind,
    FineAndKind,
    Shape,
    Kind,
    AnswerSize,
    ExactAnswer,
    /// One small edit gives another kind of answer: the kind of edit, and anything else about the place.
    Step,
    Boundary,
    /// A basic property, an arm or the path of an input that one edit made from one with another kind of answer.
    NearMiss,
    /// An arm of a branch or a comparison: alone, with the kind of the answer, and with how often it is taken.
    Arm,
    ArmAndKind,
    ArmCount,
    /// The set of all arms that are taken.
    Path,
    /// How close the operands of a comparison came.
    Distance,
    Mutant,
}

pub(super) const FAMILIES: usize = FeatureFamily::Mutant as usize + 1;

impl FeatureFamily {
    /// What the first test with a feature is worth, and the share of that which remains for each further test.
    pub(super) fn worth(self) -> (f32, f32) {
        match self {
            Self::Basic => (2.0, 0.5),
            Self::Fine => (1.0, 0.4),
            Self::BasicAndKind => (2.0, 0.5),
            Self::FineAndKind => (1.0, 0.4),
            Self::Shape => (1.0, 0.3),
            Self::Kind => (4.0, 0.93),
            Self::AnswerSize => (1.5, 0.6),
            Self::ExactAnswer => (0.6, 0.5),
            Self::Step => (3.0, 0.5),
            Self::Boundary => (1.5, 0.6),
            Self::NearMiss => (3.0, 0.55),
            Self::Arm => (4.0, 0.6),
            Self::ArmAndKind => (2.0, 0.5),
            Self::ArmCount => (1.0, 0.4),
            Self::Path => (1.0, 0.3),
            Self::Distance => (0.1, 0.2),
            Self::Mutant => (10.0, 0.65),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Feature(pub(super) FeatureFamily, u64);

impl Feature {
    pub(super) fn new(family: FeatureFamily, what: impl Hash) -> Self {
        Self(family, hash_of(what))
    }

    /// The same feature of a large input is another feature, because other mistakes show there.
    pub(super) fn at_full_size(self) -> Self {
        self.and(self.0, 1)
    }

    fn and(self, family: FeatureFamily, other: u64) -> Self {
        Self(family, mixed(self.1, other))
    }
}

pub(super) fn hash_of(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

fn mixed(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(super) fn of_input(properties: &[Property]) -> Vec<Feature> {
    let feature = |it: &Property| {
        Feature::new(if it.is_basic { FeatureFamily::Basic } else { FeatureFamily::Fine }, it)
    };
    properties.iter().map(feature).collect()
}

/// Adds the features of a run to those of its input.
pub(super) fn add_run(
    features: &mut Vec<Feature>,
    input: &Sketch,
    output: &[u8],
    answer: &Answer,
    sites: &[Site],
) {
    let kind = hash_of(&answer.kind);
    for at in 0..features.len() {
        match features[at].0 {
            FeatureFamily::Basic => features.push(features[at].and(FeatureFamily::BasicAndKind, kind)),
            FeatureFamily::Fine => features.push(features[at].and(FeatureFamily::FineAndKind, kind)),
            _ => {}
        }
    }
    let size = |number: f64| {
        (number.abs() as u64).checked_ilog2().map(|bits| {
            if bits < 3 { number as i64 } else { i64::from(bits / 4 + 8) * number.signum() as i64 }
        })
    };
    let sizes = answer.extremes.map(|(least, most)| size(if most > -least { most } else { least }));
    features.extend([
        Feature(FeatureFamily::Kind, kind),
        Feature::new(
            FeatureFamily::AnswerSize,
            (kind, sizes, level(answer.tokens as u64), sizes.map_or(level(output.len() as u64), |_| 0)),
        ),
        Feature::new(FeatureFamily::ExactAnswer, output),
    ]);
    // An answer that equals a value of the input has just reached a limit.
    for &number in answer.numbers.iter().take(1) {
        features.extend(
            input.singles_near(number).map(|near| Feature::new(FeatureFamily::Boundary, (near, sizes))),
        );
    }
    let mut path = 0u64;
    for site in sites {
        let place = Feature::new(FeatureFamily::Distance, site.id);
        features.push(place.and(
            FeatureFamily::Distance,
            u64::from(site.distance.checked_ilog2().map_or(0, |bits| bits + 1)),
        ));
        // A condition that is true on every one of many passes is much rarer than either of the two.
        let arms = site.counts.iter().fold(0, |arms, &count| arms * 2 + u64::from(count > 0));
        features.push(place.and(FeatureFamily::ArmCount, arms << 8 | level(site.counts.iter().sum())));
        for (arm, &count) in (1..).zip(&site.counts).filter(|(_, count)| **count > 0) {
            let arm = place.and(FeatureFamily::Arm, arm);
            features.extend([
                arm,
                arm.and(FeatureFamily::ArmAndKind, kind),
                arm.and(FeatureFamily::ArmCount, level(count)),
            ]);
            path = path.wrapping_add(arm.1);
        }
    }
    features.extend((!sites.is_empty()).then_some(Feature(FeatureFamily::Path, path)));
}

/// Adds the features of an input that differs little from `parent`, which has another kind of answer. Such an input
/// violates few conditions at once, so it shows a program that checks one of them wrongly.
pub(super) fn add_near_miss(features: &mut Vec<Feature>, kinds: (&str, &str), parent: &[u8], input: &[u8]) {
    let near = hash_of(kinds);
    for at in 0..features.len() {
        if let FeatureFamily::Basic | FeatureFamily::ArmCount | FeatureFamily::Path = features[at].0 {
            features.push(features[at].and(FeatureFamily::NearMiss, near));
        }
    }
    features.push(Feature(FeatureFamily::Kind, near));
    // In a short word, each position may have a rule of its own.
    let same = parent.iter().zip(input).take_while(|(a, b)| a == b).count();
    let class = input.get(same).map(|&byte| if byte == b'0' { 0 } else { byte >> 5 });
    let growth = (input.len() as i64 - parent.len() as i64).clamp(-2, 2);
    features.extend(
        (input.len() < 24).then(|| Feature::new(FeatureFamily::Boundary, (near, same, class, growth))),
    );
}

fn level(count: u64) -> u64 {
    [2, 3, 4, 6, 9, 16, 40, 200].partition_point(|&start| start <= count) as u64
}
