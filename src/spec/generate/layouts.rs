//! Recognises the loops whose rows are points, intervals or a grid, and generates them in a shape.

use std::collections::HashSet;

use super::{Attempt, Failure, Generator};
use crate::spec::expr::{Binary, Expr, Slot, narrow};
use crate::spec::model::rule::Columns;
use crate::spec::model::{Class, Field, Kind, Line, Loop, Model, Statement};
use crate::spec::presets::Presets;
use crate::spec::sampler::log_uniform;
use crate::spec::shapes::Choices;
use crate::spec::shapes::grids::{GRIDS, Grid, GridShape, MARKS};
use crate::spec::shapes::intervals::{INTERVALS, IntervalRequest};
use crate::spec::shapes::points::POINTS;

/// A plain recipe gives a random shape only to a loop with at most this many values.
pub(super) const MAX_RANDOMLY_SHAPED: usize = 4_000_000;

#[derive(Clone, Copy)]
pub(super) enum Layout {
    Points([Slot; 2]),
    /// The two ends, and the least difference between them.
    Intervals([Slot; 2], i64),
    Grid(Slot),
}

impl Layout {
    pub(super) fn all_of(model: &Model, rows: &Loop) -> Vec<Self> {
        let mut layouts = Vec::from_iter(rows.grid_row(model).map(Self::Grid));
        let taken = Vec::from_iter(rows.rules.iter().flat_map(|rule| rule.generated_slots()).copied());
        for statement in rows.body.statements.iter().filter(|_| !rows.is_optional) {
            let lines = match statement {
                Statement::Line(line) => std::slice::from_ref(line),
                Statement::OneOf(lines, _) => lines,
                Statement::Loop(_) => &[],
            };
            for line in lines {
                let slots = Vec::from_iter(line.slots().filter(|slot| !taken.contains(slot)));
                let pairs =
                    slots.windows(2).filter_map(|pair| Self::of_pair(model, rows, line, [pair[0], pair[1]]));
                layouts.extend(pairs.min_by_key(|layout| matches!(layout, Self::Points(_))));
            }
        }
        layouts
    }

    fn of_pair(model: &Model, rows: &Loop, line: &Line, slots: [Slot; 2]) -> Option<Self> {
        let [first, second] = slots.map(|slot| &model.variables[slot]);
        let are_numbers = [first, second].iter().all(|it| {
            it.length.is_none() && it.rules.is_empty() && matches!(it.kind, Kind::Integer | Kind::Real(_))
        });
        let are_numbers = are_numbers && !slots.iter().any(|&slot| model.is_count(slot));
        (are_numbers && first.kind == second.kind && first.has_fixed_range(rows.slots.start)).then_some(())?;
        let [left, right] = slots.map(Expr::Name);
        let is_asserted = |operator| {
            let wanted = left.clone().join(operator, right.clone());
            line.asserts.iter().any(|assert| assert.condition.conjuncts().contains(&&wanted))
        };
        match second.low.split_offset() {
            (Some(base), gap @ 0..=1_000_000)
                if *base == left && second.high.slots().pop() < Some(rows.slots.start) =>
            {
                Some(Self::Intervals(slots, gap as i64))
            }
            _ if !second.has_fixed_range(rows.slots.start) => None,
            _ if is_asserted(Binary::Less) => Some(Self::Intervals(slots, 1)),
            // In a query, these are usually a position and a value.
            _ if matches!(line.fields[0], Field::Literal(_)) && first.high != second.high => None,
            _ => Some(if is_asserted(Binary::AtMost) {
                Self::Intervals(slots, 0)
            } else {
                Self::Points(slots)
            }),
        }
    }

    fn key(self) -> &'static str {
        match self {
            Self::Points(_) => "points",
            Self::Intervals(..) => "intervals",
            Self::Grid(_) => "grid",
        }
    }

    pub(super) fn slots(&self) -> &[Slot] {
        match self {
            Self::Points(slots) | Self::Intervals(slots, _) => slots,
            Self::Grid(slot) => std::slice::from_ref(slot),
        }
    }

    pub(super) fn choices(self, model: &Model, rows: &Loop, key: &str) -> Choices {
        match self {
            Self::Grid(slot)
                if key == "marks"
                    && model.variables[slot].sums.iter().any(|&sum| model.sums[sum].counted.is_some()) =>
            {
                MARKS.into()
            }
            _ if key != self.key() => Choices::new(),
            Self::Points(_) => POINTS.iter().map(|shape| (shape.name, shape.about)).collect(),
            Self::Intervals(..) => INTERVALS.iter().map(|shape| (shape.name, shape.about)).collect(),
            Self::Grid(_) => {
                let fits = |shape: &&GridShape| shape.is_connected || connected_cells(rows).is_none();
                GRIDS.iter().filter(fits).map(|shape| (shape.name, shape.about)).collect()
            }
        }
    }

    /// What the chosen shape requires of the sizes. `width` gives the length of a variable's range.
    pub(super) fn condition(
        self,
        model: &Model,
        rows: &Loop,
        presets: &Presets,
        width: impl Fn(Slot) -> Expr,
    ) -> Option<Expr> {
        let (name, count) = (presets.get(self.key())?, rows.count.clone());
        match self {
            Self::Points([x, y]) => {
                let capacity = POINTS
                    .iter()
                    .find(|shape| shape.name == name)?
                    .capacity
                    .filter(|_| must_differ(rows, &[x, y]))?;
                Some(count.at_most(capacity(width(x).join(Binary::Min, width(y)))))
            }
            Self::Intervals([left, right], gap) => {
                let room = (INTERVALS.iter().find(|shape| shape.name == name)?.room)(count, gap.into());
                let last = model.variables[right].high.clone().plus(-i128::from(gap));
                Some(
                    room.at_most(
                        width(left).join(Binary::Min, last.minus(model.variables[left].low.clone())),
                    ),
                )
            }
            Self::Grid(slot) => {
                let row = &model.variables[slot];
                Some(GRIDS.iter().find(|shape| shape.name == name)?.condition?(
                    count,
                    row.length.clone().unwrap_or(row.high.clone()),
                ))
            }
        }
    }
}

fn connected_cells(rows: &Loop) -> Option<&Class> {
    rows.rules.iter().find_map(|rule| rule.connected_cells())
}

/// Whether a rule says that the rows differ in some of these columns.
pub(super) fn must_differ(rows: &Loop, slots: &[Slot]) -> bool {
    rows.keys().any(|key| {
        key.is_distinct && key.slots.len() == slots.len() && key.slots.iter().all(|slot| slots.contains(slot))
    })
}

/// A character that a sum counts, with the least and the most times that it may occur.
type Counted = (i64, (i64, i64));

impl Generator<'_> {
    /// The columns of a layout, if it has a shape. Without a preset, it sometimes gets a random one.
    pub(super) fn layout(&mut self, layout: Layout, rows: &Loop, count: usize) -> Attempt<Option<Columns>> {
        let (choices, preset) =
            (layout.choices(self.model, rows, layout.key()), self.presets.get(layout.key()));
        let preset = preset.filter(|name| choices.iter().any(|choice| choice.0 == *name));
        let is_grid = matches!(layout, Layout::Grid(_));
        let is_needed = preset.is_some()
            || is_grid && (connected_cells(rows).is_some() || self.presets.get("marks").is_some());
        let is_open = |&slot: &Slot| !self.goals.of[slot].has_shape() && self.goals.of[slot].end.is_none();
        if is_needed
            && !layout
                .slots()
                .iter()
                .all(|slot| is_open(slot) || is_grid && !self.goals.of[*slot].has_shape())
        {
            let message = format!(
                "a shape for `{}` cannot be combined with a shape or a bound for its values",
                layout.key()
            );
            return Err(Failure::Fatal(crate::Error::tool(message).help("remove one of the two")));
        }
        let has_only_counts = |&slot: &Slot| {
            self.model.variables[slot].sums.iter().all(|&sum| self.model.sums[sum].counted.is_some())
        };
        let is_safe = layout
            .slots()
            .iter()
            .all(|slot| is_open(slot) && has_only_counts(slot) && !self.has_asserts[*slot])
            && rows.keys().all(|key| key.ascending.is_none() && must_differ(rows, layout.slots()));
        let may_vary = is_safe
            && (is_grid || layout.slots().iter().all(|&slot| !self.lookahead.is_size[slot]))
            && !self.is_retry
            && (2..=MAX_RANDOMLY_SHAPED).contains(&count)
            && self.random.chance(1, 4);
        let name = preset.or_else(|| may_vary.then(|| self.random.pick(&choices).0));
        if count == 0 || (name.is_none() && !is_needed) {
            return Ok(None);
        }
        let columns = match (layout, name) {
            (Layout::Grid(slot), _) => self.grid(slot, rows, count, name, is_needed),
            (_, name) => self.pairs(layout, rows, count, name.unwrap_or_default()),
        };
        if columns.is_none() && is_needed { Err(Failure::Stuck(rows.source.clone())) } else { Ok(columns) }
    }

    fn pairs(&mut self, layout: Layout, rows: &Loop, count: usize, name: &str) -> Option<Columns> {
        let (slots, different) = ([layout.slots()[0], layout.slots()[1]], must_differ(rows, layout.slots()));
        let (first, second) = (self.sized_range(slots[0], 0).ok()?, &self.model.variables[slots[1]]);
        let pairs = match layout {
            Layout::Intervals(_, gap) => {
                let last = self
                    .values
                    .bound(&second.high)?
                    .min(narrow(self.lookahead.allowed[slots[1]].high))
                    .checked_sub(gap)?;
                let starts = Some((first.0, first.1.min(last))).filter(|(low, high)| low <= high)?;
                let shape = INTERVALS.iter().find(|shape| shape.name == name)?;
                let mut pairs =
                    (shape.generate)(self.random, IntervalRequest { count, starts, gap, different })?;
                self.random.shuffle(&mut pairs);
                pairs
            }
            _ => {
                let area = [first, self.sized_range(slots[1], 0).ok()?];
                POINTS.iter().find(|shape| shape.name == name)?.generate(
                    self.random,
                    count,
                    area,
                    different,
                )?
            }
        };
        let may_repeat = different && matches!(layout, Layout::Intervals(..));
        let repeats = || may_repeat && pairs.iter().collect::<HashSet<_>>().len() < count;
        (!repeats()).then(|| Columns::of_pairs(slots, pairs))
    }

    fn grid(
        &mut self,
        slot: Slot,
        rows: &Loop,
        height: usize,
        name: Option<&str>,
        is_needed: bool,
    ) -> Option<Columns> {
        let row = &self.model.variables[slot];
        let width = usize::try_from(self.values.bound(row.length.as_ref().unwrap_or(&row.high))?).ok()?;
        let size = height.checked_mul(width).filter(|&size| is_needed || size <= MAX_RANDOMLY_SHAPED)?;
        if size == 0 {
            return Some(Columns::default());
        }
        let mut counted = self.counted_cells(slot, rows)?;
        let sides = self.sides(slot, rows, &counted)?;
        // The counted characters that do not fill a side are marks. Each gets its number here.
        let [open_bounds, wall_bounds] = sides.each_ref().map(|(_, fillers)| {
            match (&fillers[..], counted.iter().find(|it| fillers.contains(&it.0))) {
                ([], _) => (0, 0),
                (_, own) => own.map_or((0, size as i64), |own| own.1),
            }
        });
        counted.retain(|mark| sides.iter().all(|side| !side.1.contains(&mark.0)));
        let mut marks = [Vec::new(), Vec::new()];
        for (character, (least, most)) in counted {
            let wanted =
                if self.presets.get("marks").is_some() { 2 - marks[0].len().min(1) as i64 } else { 0 };
            let least = least.max(wanted.min(most));
            let times = log_uniform(self.random, (least, most.min(least.max(size as i64 / 4)))) as usize;
            marks[usize::from(!sides[0].0.contains(&character))]
                .extend(std::iter::repeat_n(character, times));
        }
        let [open_marks, wall_marks] = marks.each_ref().map(|marks| marks.len() as i64);
        let least = (open_bounds.0 + open_marks).max(size as i64 - wall_bounds.1 - wall_marks);
        let most = Some((open_bounds.1 + open_marks).min(size as i64 - wall_bounds.0 - wall_marks))
            .filter(|&most| most >= least)?;
        let mut grid = Grid::of_walls(height, width);
        let wanted = match GRIDS.iter().find(|shape| Some(shape.name) == name).and_then(|shape| shape.carve) {
            Some(carve) => {
                carve(&mut grid, self.random);
                least
            }
            None => self.random.int(least..=most).max(self.random.int(least..=most)),
        };
        grid.grow(self.random, wanted as usize);
        let surplus = grid.open.iter().filter(|&&open| open).count() as i64 - most;
        if surplus > 0 {
            // The cells that a search reaches last hold no others together.
            let reached = grid.by_distance(0, connected_cells(rows).is_none());
            let closed = Vec::from_iter(
                reached.into_iter().rev().filter(|&cell| grid.open[cell]).take(surplus as usize),
            );
            closed.into_iter().for_each(|cell| grid.open[cell] = false);
        }
        let filler = |open: bool| {
            Some(&sides[usize::from(!open)].1)
                .filter(|all| !all.is_empty())
                .map_or(0, |all| *self.random.pick(all))
        };
        let mut numbers = Vec::from_iter(grid.open.iter().copied().map(filler));
        for (marks, is_open) in marks.into_iter().zip([true, false]).filter(|(marks, _)| !marks.is_empty()) {
            self.places(&grid, is_open, marks.len())?
                .into_iter()
                .zip(marks)
                .for_each(|(cell, mark)| numbers[cell] = mark);
        }
        Some(Columns { slots: vec![slot], numbers, width, reversible: false })
    }

    fn counted_cells(&self, slot: Slot, rows: &Loop) -> Option<Vec<Counted>> {
        let sums = self.model.variables[slot]
            .sums
            .iter()
            .filter_map(|&sum| Some((sum, self.model.sums[sum].counted?)));
        let bounds = |(sum, character): (usize, u8)| {
            let (least, most) = self.whole_window(sum, &rows.slots, false)?;
            let (least, most) = (narrow(least).max(0), narrow(most).min(i64::from(i32::MAX)));
            (least <= most).then_some((character.into(), (least, most)))
        };
        sums.map(bounds).collect()
    }

    /// For the open cells and for the walls: all their characters, and those that fill them.
    fn sides(&self, slot: Slot, rows: &Loop, counted: &[Counted]) -> Option<[(Vec<i64>, Vec<i64>); 2]> {
        let Some(class) = self.model.variables[slot].class() else {
            let (low, high) = self.sized_range(slot, 0).ok()?;
            return Some([low, high].map(|number| (vec![number], vec![number])));
        };
        let most = |character: i64| counted.iter().find(|it| it.0 == character).map_or(i64::MAX, |it| it.1.1);
        let usual = |wanted: &[u8]| {
            wanted.iter().find(|character| class.members.contains(character)).map(|&it| i64::from(it))
        };
        let members = class.members.iter().map(|&member| i64::from(member));
        let wall = usual(b"#*X1x")
            .or(members.clone().rfind(|&member| most(member) > 1 && member != i64::from(b'.')));
        let is_open = |member: &i64| {
            connected_cells(rows).map_or(Some(*member) != wall, |cells| cells.contains[*member as usize])
        };
        let (open, walls): (Vec<i64>, Vec<i64>) = members.partition(is_open);
        Some([open, walls].map(|all| {
            let mut fillers = Vec::from_iter(all.iter().copied().filter(|&member| most(member) == i64::MAX));
            match usual(b".").filter(|dot| connected_cells(rows).is_none() && all.contains(dot)) {
                Some(dot) => fillers = vec![dot],
                None if fillers.is_empty() => fillers.extend(all.iter().max_by_key(|&&member| most(member))),
                None => {}
            }
            (all, fillers)
        }))
    }

    /// At least `count` of the open cells or the walls, in the order in which they get the marks.
    fn places(&mut self, grid: &Grid, is_open: bool, count: usize) -> Option<Vec<usize>> {
        let all = Vec::from_iter((0..grid.open.len()).filter(|&cell| grid.open[cell] == is_open));
        let chosen = self.random.distinct(count, 0..=all.len() as i64 - 1).ok()?;
        let cells = Vec::from_iter(chosen.into_iter().map(|at| all[at as usize]));
        let from = |start: usize, through_walls| {
            grid.by_distance(start, through_walls).into_iter().filter(|&cell| grid.open[cell] == is_open)
        };
        let farthest = |start| {
            from(start, !is_open)
                .next_back()
                .filter(|&end| end != start)
                .or_else(|| from(start, true).next_back())
        };
        let first = match (self.presets.get("marks"), cells.first()) {
            (Some("adjacent"), Some(&start)) => return Some(from(start, true).take(count).collect()),
            (Some(_), Some(&start)) => farthest(start),
            _ => None,
        };
        let (ends, mut seen) = ([first, first.and_then(farthest)].into_iter().flatten(), HashSet::new());
        Some(ends.chain(cells).filter(|&cell| seen.insert(cell)).collect())
    }
}
