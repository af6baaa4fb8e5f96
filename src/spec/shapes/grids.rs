//! The shapes of a grid. A shape says which cells are open; the others are walls.

use crate::random::Random;
use crate::spec::expr::Expr;

#[derive(Clone)]
pub(in crate::spec) struct Grid {
    pub(in crate::spec) width: usize,
    /// The cells, row by row. There is at least one.
    pub(in crate::spec) open: Vec<bool>,
}

pub(in crate::spec) struct GridShape {
    pub(in crate::spec) name: &'static str,
    pub(in crate::spec) about: &'static str,
    /// Whether its open cells form one region.
    pub(in crate::spec) is_connected: bool,
    /// It gets the height and the width.
    pub(in crate::spec) condition: Option<fn(Expr, Expr) -> Expr>,
    /// It opens cells of a grid of walls. Without it, the cells are random.
    pub(in crate::spec) carve: Option<fn(&mut Grid, &mut Random)>,
}

const fn shape(name: &'static str, about: &'static str, carve: fn(&mut Grid, &mut Random)) -> GridShape {
    GridShape { name, about, is_connected: true, condition: None, carve: Some(carve) }
}

pub(in crate::spec) const GRIDS: &[GridShape] = &[
    shape("empty", "a recursive flood fill, or marking a cell only when it leaves the queue", |grid, _| {
        grid.open.fill(true)
    }),
    shape("full", "assuming that some cell is open", |_, _| {}),
    shape("snake", "taking height plus width for the longest distance", |grid, _| {
        let last = grid.width - 1;
        grid.open_where(|row, column| row % 2 == 0 || column == if row % 4 == 1 { last } else { 0 });
        grid.open_last_corner();
    }),
    shape("spiral", "sweeping over the grid until nothing changes", |grid, _| spiral(grid)),
    shape("maze", "moving only down and right; one winding path joins any two open cells", maze),
    GridShape {
        is_connected: false,
        ..shape("checkerboard", "too little room or time for the number of regions", |grid, _| {
            grid.open_where(|row, column| (row + column) % 2 == 0)
        })
    },
    GridShape {
        name: "one-row",
        about: "assuming that each cell has a neighbour above or below",
        is_connected: true,
        condition: Some(|height, _| height.equals(Expr::Number(1))),
        carve: None,
    },
    GridShape {
        name: "one-column",
        about: "assuming that each cell has a neighbour to the left or right",
        is_connected: true,
        condition: Some(|_, width| width.equals(Expr::Number(1))),
        carve: None,
    },
];

/// Where the characters go that a `sum count(…)` limits.
pub(in crate::spec) const MARKS: [(&str, &str); 2] = [
    ("adjacent", "assuming that something lies between two marked cells"),
    ("far", "a limit on the distance; the first two marked cells are the ends of a long walk"),
];

impl Grid {
    pub(in crate::spec) fn of_walls(height: usize, width: usize) -> Self {
        Self { width, open: vec![false; height * width] }
    }

    fn open_where(&mut self, is_open: impl Fn(usize, usize) -> bool) {
        (0..self.open.len()).for_each(|cell| self.open[cell] = is_open(cell / self.width, cell % self.width));
    }

    /// The cell that is `steps` away in one of the directions right, down, left and up.
    fn step(&self, cell: usize, direction: usize, steps: usize) -> Option<usize> {
        match direction % 4 {
            0 => (cell % self.width + steps < self.width).then(|| cell + steps),
            1 => Some(cell + steps * self.width).filter(|&below| below < self.open.len()),
            2 => (cell % self.width >= steps).then(|| cell - steps),
            _ => cell.checked_sub(steps * self.width),
        }
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        [0, 1, 2, 3].map(|direction| self.step(cell, direction, 1)).into_iter().flatten()
    }

    /// Many problems walk from the first corner to the last one.
    fn open_last_corner(&mut self) {
        let corner = self.open.len() - 1;
        if !self.open[corner] && !self.neighbours(corner).any(|cell| self.open[cell]) {
            self.neighbours(corner).take(1).for_each(|cell| self.open[cell] = true);
        }
        self.open[corner] = true;
    }

    /// Opens cells next to the open ones, until `wanted` cells are open.
    pub(in crate::spec) fn grow(&mut self, random: &mut Random, wanted: usize) {
        let mut count = self.open.iter().filter(|&&open| open).count();
        let mut frontier = match count {
            _ if count >= wanted => return,
            0 => vec![random.index(self.open.len())],
            _ => (0..self.open.len())
                .filter(|&cell| self.open[cell])
                .flat_map(|cell| self.neighbours(cell))
                .collect(),
        };
        // Following the newest cell gives corridors, and putting off the cells that close a loop leaves walls.
        let (follows, puts_off, mut later) = (random.index(9) as u32, random.index(9) as u32, Vec::new());
        while count < wanted && frontier.len() + later.len() > 0 {
            let is_late = frontier.is_empty();
            let from = if is_late { &mut later } else { &mut frontier };
            let choices = if !is_late && random.chance(follows, 8) { from.len().min(3) } else { from.len() };
            let cell = from.swap_remove(from.len() - 1 - random.index(choices));
            if self.open[cell] {
                continue;
            } else if !is_late
                && self.neighbours(cell).filter(|&other| self.open[other]).count() > 1
                && random.chance(puts_off, 8)
            {
                later.push(cell);
                continue;
            }
            (self.open[cell], count) = (true, count + 1);
            frontier.extend(self.neighbours(cell).filter(|&other| !self.open[other]));
        }
    }

    /// The cells that can be reached from `start`, nearest first. Walls are in the way unless `through_walls`.
    pub(in crate::spec) fn by_distance(&self, start: usize, through_walls: bool) -> Vec<usize> {
        let mut is_left = if through_walls { vec![true; self.open.len()] } else { self.open.clone() };
        let (mut order, mut visited) = (vec![start], 0);
        is_left[start] = false;
        while let Some(&cell) = order.get(visited) {
            order.extend(self.neighbours(cell).filter(|&other| std::mem::take(&mut is_left[other])));
            visited += 1;
        }
        order
    }
}

fn spiral(grid: &mut Grid) {
    let (mut cell, mut direction, mut turns) = (0, 0, 0);
    grid.open[0] = true;
    while turns < 2 {
        let is_free = |next: &usize| {
            grid.neighbours(*next).all(|other| other == cell || !grid.open[other]) && !grid.open[*next]
        };
        match grid.step(cell, direction, 1).filter(is_free) {
            Some(next) => (cell, turns, grid.open[next]) = (next, 0, true),
            None => (direction, turns) = (direction + 1, turns + 1),
        }
    }
}

/// A depth-first search over the cells whose row and column are both even.
fn maze(grid: &mut Grid, random: &mut Random) {
    let mut path = vec![0];
    grid.open[0] = true;
    while let Some(&cell) = path.last() {
        let mut directions = [0, 1, 2, 3];
        random.shuffle(&mut directions);
        match directions
            .into_iter()
            .filter_map(|direction| grid.step(cell, direction, 2))
            .find(|&next| !grid.open[next])
        {
            Some(next) => {
                (grid.open[next], grid.open[(cell + next) / 2]) = (true, true);
                path.push(next);
            }
            None => drop(path.pop()),
        }
    }
    grid.open_last_corner();
}
