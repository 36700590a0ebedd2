//! Hexes, the edges between them and the corners where three meet.

use hexx::Hex;

use crate::engine::map::Cell;

/// The two cells that share a border, in order.
pub type Edge = [Cell; 2];
/// The three cells that meet at a point, in order.
pub type Corner = [Cell; 3];

fn hex(cell: Cell) -> Hex {
    Hex::new(cell.0.into(), cell.1.into())
}

fn cell(hex: Hex) -> Cell {
    Cell(hex.x as i16, hex.y as i16)
}

/// In turn round the cell.
pub fn neighbours(Cell(q, r): Cell) -> [Cell; 6] {
    [Cell(q + 1, r), Cell(q, r + 1), Cell(q - 1, r + 1), Cell(q - 1, r), Cell(q, r - 1), Cell(q + 1, r - 1)]
}

pub fn distance(a: Cell, b: Cell) -> i32 {
    hex(a).distance_to(hex(b))
}

/// The square of the straight-line distance. It is also the area of each cell of a lattice with this spacing.
pub fn span_squared(a: Cell, b: Cell) -> i32 {
    let (q, r) = (i32::from(a.0 - b.0), i32::from(a.1 - b.1));
    q * q + q * r + r * r
}

pub fn ring(centre: Cell, radius: i32) -> impl Iterator<Item = Cell> {
    hex(centre).ring(radius.unsigned_abs()).map(cell)
}

pub fn edge(a: Cell, b: Cell) -> Edge {
    if a < b { [a, b] } else { [b, a] }
}

fn corner(mut cells: Corner) -> Corner {
    cells.sort_unstable();
    cells
}

pub fn corners(of: Cell) -> [Corner; 6] {
    let around = neighbours(of);
    std::array::from_fn(|side| corner([of, around[side], around[(side + 1) % 6]]))
}

/// The three edges that leave a corner, each with the corner at its far end.
pub fn ways([a, b, c]: Corner) -> [(Edge, Corner); 3] {
    let way =
        |a: Cell, b: Cell, behind: Cell| ([a, b], corner([a, b, Cell(a.0 + b.0 - behind.0, a.1 + b.1 - behind.1)]));
    [way(a, b, c), way(a, c, b), way(b, c, a)]
}

/// The row of a cell, when hexes stand in columns and odd columns sit half a hex lower.
pub fn row(Cell(q, r): Cell) -> i16 {
    r + q.div_euclid(2)
}

/// The cell in a column and a [`row`].
pub fn at(column: i16, row: i16) -> Cell {
    Cell(column, row - column.div_euclid(2))
}

/// A grid reference as on a spreadsheet: A1, B7, AA12.
pub fn reference(cell: Cell) -> String {
    let mut letters = String::new();
    let mut column = cell.0;
    while column >= 0 {
        letters.insert(0, char::from(b'A' + (column % 26) as u8));
        column = column / 26 - 1;
    }
    format!("{letters}{}", row(cell) + 1)
}
