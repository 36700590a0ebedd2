//! Finds the tables of realms, territories and forces in a file. They may stand one below another, on tabs of their
//! own, or be one table.

use std::collections::BTreeMap;

use super::columns::{Column, is_header, numbered_turn};
use super::{Fault, ForceRow, LandRow, Problem, RealmRow, RowNumber, Spreadsheet, unless_faulty, xlsx};
use crate::engine::figures;
use crate::engine::formats::csv::{self, Row};
use crate::engine::ids::MOST_REALMS;
use crate::engine::names::{self, fold};

pub const MOST_ROWS: usize = 5000;
pub const MOST_COLUMNS: usize = 1100;
const MOST_TEXT: usize = 4 << 20;
/// Longer than any name, so that a cell that is cut to this is still refused.
const LONGEST_NAME: usize = 100;
const GREATEST_FIGURE: i64 = 1_000_000;
const NOBODY: [&str; 9] = ["", "none", "nobody", "neutral", "unowned", "unclaimed", "free", "empty", "na"];
const NO: [&str; 5] = ["", "no", "n", "false", "0"];

/// Whether a file is meant as a campaign's spreadsheet. A map's sheet has territories too, but no realms or turn.
pub fn is_spreadsheet(bytes: &[u8]) -> bool {
    let names_a_campaign = |row: &Row| {
        let known = |wanted| row.cells.iter().any(|cell| Column::named(cell) == Some(wanted));
        known(Column::Turn) || (is_header(&row.cells) && known(Column::Realm))
    };
    let tabs = tabs(bytes).unwrap_or_default();
    let rows = || tabs.iter().flat_map(|(_, rows)| rows);
    rows().any(|row| is_header(&row.cells)) && rows().any(names_a_campaign)
}

fn tabs(bytes: &[u8]) -> Result<Vec<(String, Vec<Row>)>, Problem> {
    if bytes.starts_with(b"PK\x03\x04") {
        return xlsx::tabs(bytes);
    } else if bytes.len() > MOST_TEXT {
        return Err(Problem::TooLarge(MOST_ROWS));
    }
    let text = crate::files::text(bytes).or(Err(Problem::Unreadable))?;
    let rows = csv::all_rows(&text, is_header).ok_or(Problem::NoTable)?;
    Ok(vec![(String::new(), rows.take(MOST_ROWS + 1).collect())])
}

pub fn read(bytes: &[u8]) -> Result<Spreadsheet, Vec<Fault>> {
    let whole = |problem| vec![RowNumber::default().fault(problem)];
    let (tabs, mut reader) = (tabs(bytes).map_err(whole)?, Reader::default());
    if tabs.iter().map(|(_, rows)| rows.len()).sum::<usize>() > MOST_ROWS {
        return Err(whole(Problem::TooLarge(MOST_ROWS)));
    } else if !tabs.iter().flat_map(|(_, rows)| rows).any(|row| is_header(&row.cells)) {
        return Err(whole(Problem::NoTable));
    }
    for (name, rows) in &tabs {
        reader.tab((tabs.len() > 1).then(|| short(name)), rows);
    }
    reader.finish()
}

/// A player's own forces, a line each: `C4, 1500, The Old Guard`. The size and the name may be left out.
pub fn forces_from_lines(text: &str, realm: &str) -> Result<Vec<ForceRow>, Vec<Fault>> {
    let (mut forces, mut faults) = (Vec::new(), Vec::new());
    for (row, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let (at, line) = (RowNumber { tab: None, row }, line.trim());
        let ends_place = line.find([',', ':', ';']).into_iter().chain(figure_at(line)).min().unwrap_or(line.len());
        let (territory, rest) =
            (line[..ends_place].trim(), line[ends_place..].trim_start_matches([',', ':', ';', ' ']));
        let (figure, name) = match rest.starts_with(|first: char| first.is_ascii_digit()) {
            true => rest
                .split_at(rest.find(|mark: char| !mark.is_ascii_digit() && !",.".contains(mark)).unwrap_or(rest.len())),
            false => ("", rest),
        };
        let name = ["points", "pts"].iter().fold(name.trim(), |name, unit| name.strip_prefix(unit).unwrap_or(name));
        let points = number("points", figure.trim_end_matches(',')).map_err(|problem| faults.push(at.fault(problem)));
        let name = Some(short(name.trim_start_matches([',', ' ']))).filter(|name| !name.is_empty());
        forces.push(ForceRow {
            at,
            realm: realm.into(),
            territory: short(territory),
            name,
            points: points.ok().flatten(),
        });
    }
    unless_faulty(forces, faults)
}

/// Where a size begins in a line with no commas. A smaller figure is part of a name, as in `Sector 7`.
fn figure_at(line: &str) -> Option<usize> {
    let is_size = |word: &str| word.bytes().take_while(u8::is_ascii_digit).count() >= 3 || word.contains(",000");
    line.match_indices(' ').map(|(at, _)| at).find(|&at| line[at + 1..].split(' ').next().is_some_and(is_size))
}

fn short(cell: &str) -> String {
    cell.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_NAME).collect()
}

fn number(column: &str, cell: &str) -> Result<Option<u32>, Problem> {
    if cell.chars().all(|mark| "-–— ".contains(mark)) {
        return Ok(None);
    }
    // A column that is formatted with decimals shows 12 as `12.00`, or even `1.2E+01`.
    let whole = [".00", ",00", ".0", ",0"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell);
    let scientific = cell.parse::<f64>().ok().filter(|it| cell.contains("E+") && it.fract() == 0.0).map(|it| it as i64);
    let figure =
        scientific.or_else(|| figures::whole(whole).ok()).filter(|figure| (0..=GREATEST_FIGURE).contains(figure));
    figure.map(|it| Some(it as u32)).ok_or_else(|| Problem::NotANumber { column: short(column), cell: short(cell) })
}

#[derive(Default)]
struct Reader {
    sheet: Spreadsheet,
    faults: Vec<Fault>,
    /// The capitals that a table of territories marks, each with its owner.
    capitals: Vec<(RowNumber, String, String)>,
    /// The last turn whose owners are given.
    played: Option<u32>,
}

/// One row, by its table's columns.
struct Cells<'a> {
    at: RowNumber,
    header: &'a Row,
    columns: &'a BTreeMap<Column, usize>,
    cells: &'a [String],
}

impl Cells<'_> {
    fn has(&self, column: Column) -> bool {
        self.columns.contains_key(&column)
    }

    fn cell(&self, column: Column) -> &str {
        // A leading apostrophe keeps a name from being taken for a formula.
        self.columns.get(&column).and_then(|&at| self.cells.get(at)).map_or("", |cell| cell.trim_start_matches('\''))
    }

    fn name(&self, column: Column) -> Option<String> {
        Some(short(self.cell(column))).filter(|name| !fold(name).is_empty())
    }

    /// The first of these columns that the table has.
    fn realm(&self, columns: &[Column]) -> Option<String> {
        self.name(*columns.iter().find(|&&it| self.has(it))?).filter(|name| !NOBODY.contains(&fold(name).as_str()))
    }
}

impl Reader {
    fn tab(&mut self, tab: Option<String>, rows: &[Row]) {
        let (mut table, mut is_read) = (None::<(&Row, BTreeMap<Column, usize>)>, false);
        for (index, row) in rows.iter().enumerate() {
            let at = RowNumber { tab: tab.clone(), row: row.line };
            let filled: Vec<_> = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
            let is_title = filled.len() == 1 && rows.get(index + 1).is_some_and(|next| is_header(&next.cells));
            let names_turn = filled.iter().position(|cell| Column::named(cell) == Some(Column::Turn));
            match (&filled[..], names_turn, &table) {
                _ if is_header(&row.cells) => table = Some((row, self.header(&at, row))),
                ([_], Some(_), _) => {}
                ([_, _], Some(heading), _) => self.turn(&at, number(filled[heading], filled[1 - heading])),
                ([only], ..) if let Some(turn) = numbered_turn(only) => self.turn(&at, Ok(Some(turn))),
                (_, _, Some((header, columns))) if !is_title => {
                    self.row(&Cells { at, header, columns, cells: &row.cells });
                }
                _ => continue,
            }
            is_read = true;
        }
        self.sheet.ignored.extend(tab.filter(|_| !is_read && !rows.is_empty()));
    }

    fn turn(&mut self, at: &RowNumber, read: Result<Option<u32>, Problem>) {
        match (read, self.sheet.turn) {
            (Ok(Some(turn)), Some(other)) if turn != other => {
                self.faults.push(at.fault(Problem::TwoTurns(other, turn)))
            }
            (Ok(turn), other) => self.sheet.turn = other.or(turn),
            (Err(problem), _) => self.faults.push(at.fault(problem)),
        }
    }

    fn header(&mut self, at: &RowNumber, row: &Row) -> BTreeMap<Column, usize> {
        let mut columns = BTreeMap::new();
        let named = |wanted| row.cells.iter().any(|cell| Column::named(cell) == Some(wanted));
        // Beside a realm's own name, these say who plays it and with what.
        let has_realm = row.cells.iter().any(|cell| fold(cell).starts_with("realm")) || named(Column::Owner);
        for (index, heading) in row.cells.iter().enumerate().take(MOST_COLUMNS).filter(|(_, it)| !it.is_empty()) {
            let column = match Column::named(heading) {
                Some(Column::Realm) if has_realm && fold(heading) == "faction" => None,
                Some(Column::Player) if named(Column::Realm) || named(Column::Owner) => None,
                Some(Column::Force) if !named(Column::Territory) => None,
                None if fold(heading) == "name" && named(Column::Points) && named(Column::Territory) => {
                    Some(Column::Force)
                }
                None if fold(heading) == "name" && !named(Column::Territory) && named(Column::Owner) => {
                    Some(Column::Territory)
                }
                column => column,
            };
            match column {
                Some(column) if columns.contains_key(&column) => {
                    self.faults.push(at.fault(Problem::TwoColumns(short(heading))))
                }
                Some(column) => _ = columns.insert(column, index),
                None if self.sheet.ignored.contains(&short(heading)) => {}
                None => self.sheet.ignored.push(short(heading)),
            }
        }
        columns
    }

    fn number(&mut self, row: &Cells, column: Column) -> Option<u32> {
        let heading = &row.header.cells[*row.columns.get(&column)?];
        number(heading, row.cell(column)).map_err(|problem| self.faults.push(row.at.fault(problem))).ok()?
    }

    fn row(&mut self, row: &Cells) {
        let first = row.cells.iter().find(|cell| !cell.is_empty());
        if first.is_some_and(|cell| ["total", "totals", "sum"].contains(&fold(cell).as_str())) {
            return;
        }
        let headed = |at: usize| row.header.cells.get(at).is_some_and(|heading| !heading.is_empty());
        let last = (0..row.header.cells.len()).rfind(|&at| headed(at)).unwrap_or(0);
        if let Some(stray) = row.cells.iter().skip(last + 1).find(|cell| !cell.is_empty()) {
            return self.faults.push(row.at.fault(Problem::Stray(short(stray))));
        }
        let turn = self.number(row, Column::Turn);
        self.turn(&row.at, Ok(turn));
        if row.has(Column::Territory) { self.place(row) } else { self.realm(row) }
    }

    fn realm(&mut self, row: &Cells) {
        let Some(name) = row.realm(&[Column::Realm, Column::Owner, Column::Player]) else {
            let is_blank = row.columns.keys().all(|&column| column == Column::Turn || row.cell(column).is_empty());
            return self.faults.extend((!is_blank).then(|| row.at.fault(Problem::Missing("realm"))));
        };
        let score = self.number(row, if row.has(Column::Score) { Column::Score } else { Column::Points });
        let (money, at) = (self.number(row, Column::Money), row.at.clone());
        // A figure there is only how many it has.
        let listed =
            Some(row.cell(Column::Territories)).filter(|cell| cell.parse::<u32>().is_err()).unwrap_or_default();
        for territory in listed.split([',', ';', '\n']).map(short).filter(|name| !fold(name).is_empty()).take(MOST_ROWS)
        {
            self.sheet.lands.push(LandRow { at: at.clone(), territory, owner: Some(name.clone()), settlement: None });
        }
        self.add_realm(RealmRow {
            at,
            name,
            team: row.name(Column::Team),
            capital: row.name(Column::Capital),
            score,
            money,
        });
    }

    /// A realm may be in several tables, as long as they agree.
    fn add_realm(&mut self, new: RealmRow) {
        fn merge<T: PartialEq>(old: &mut Option<T>, new: Option<T>) -> bool {
            new.is_none_or(|new| match old {
                Some(old) => *old == new,
                None => old.replace(new).is_none(),
            })
        }
        let is_full = self.sheet.realms.len() > MOST_REALMS;
        match self.sheet.realms.iter_mut().find(|old| names::same(&old.name, &new.name)) {
            Some(old) => {
                let agree = [merge(&mut old.team, new.team), merge(&mut old.capital, new.capital)];
                let agree =
                    agree.into_iter().chain([merge(&mut old.score, new.score), merge(&mut old.money, new.money)]);
                self.faults
                    .extend((!agree.into_iter().all(|it| it)).then(|| new.at.fault(Problem::RealmTwice(new.name))));
            }
            None if is_full => {}
            None => self.sheet.realms.push(new),
        }
    }

    /// A row about a territory: its owner, a force in it, or both.
    fn place(&mut self, row: &Cells) {
        let (at, points) = (row.at.clone(), self.number(row, Column::Points));
        let has_force =
            !NO.contains(&fold(row.cell(Column::Force)).as_str()) || points.is_some_and(|points| points > 0);
        let history =
            row.columns.keys().filter_map(|it| if let Column::OwnerAfter(turn) = *it { Some(turn) } else { None });
        let latest = history.max();
        self.played = self.played.max(latest);
        let of_forces = row.has(Column::Force) || row.has(Column::Points);
        let owners = [Column::Owner].into_iter().chain(latest.map(Column::OwnerAfter));
        let owners: Vec<_> = owners.chain([Column::Realm, Column::Player].into_iter().filter(|_| !of_forces)).collect();
        let (owner, realm) = (row.realm(&owners), row.realm(&[Column::Realm, Column::Player]));
        let Some(territory) = row.name(Column::Territory) else {
            let says_something = has_force || owner.is_some();
            return self.faults.extend(says_something.then(|| at.fault(Problem::Missing("territory"))));
        };
        let settlement = row.name(Column::Settlement);
        let is_capital = !NO.contains(&fold(row.cell(Column::Capital)).as_str())
            || settlement.as_ref().is_some_and(|kind| fold(kind) == "capital");
        if let Some(owner) = owner.clone() {
            self.capitals.extend(is_capital.then(|| (at.clone(), owner.clone(), territory.clone())));
            let (score, money, team) =
                (self.number(row, Column::Score), self.number(row, Column::Money), row.name(Column::Team));
            if score.or(money).is_some() || team.is_some() {
                self.add_realm(RealmRow { at: at.clone(), name: owner, team, capital: None, score, money });
            }
        }
        if owner.is_some() || settlement.is_some() {
            self.sheet.lands.push(LandRow {
                at: at.clone(),
                territory: territory.clone(),
                owner: owner.clone(),
                settlement,
            });
        }
        // In a table of forces alone, a realm and a place are enough.
        if has_force || (of_forces && realm.is_some() && !row.has(Column::Owner)) {
            let Some(realm) = realm.or(owner) else { return self.faults.push(at.fault(Problem::Missing("realm"))) };
            // A mark or a size there is no name.
            let name = row.name(Column::Force).filter(|name| !["x", "y", "yes", "true"].contains(&fold(name).as_str()));
            let size = name.as_ref().and_then(|name| number("", name).ok().flatten());
            let points = points.or(size.filter(|&size| size >= 100)).filter(|&points| points > 0);
            self.sheet.forces.push(ForceRow { at, realm, territory, name: name.filter(|_| size.is_none()), points });
        }
    }

    /// Where no table lists every realm, each owner is one.
    fn finish(mut self) -> Result<Spreadsheet, Vec<Fault>> {
        let by_the_way =
            |realm: &RealmRow| self.sheet.lands.iter().any(|land| land.at == realm.at) && realm.capital.is_none();
        let is_listed = !self.sheet.realms.iter().all(by_the_way);
        let lands = self.sheet.lands.iter().filter_map(|land| Some((land.at.clone(), land.owner.clone()?)));
        let named: Vec<_> =
            lands.chain(self.sheet.forces.iter().map(|force| (force.at.clone(), force.realm.clone()))).collect();
        for (at, name) in named {
            match names::find(&name, self.sheet.realms.iter().map(|realm| (&realm.name, ()))) {
                Ok(()) => {}
                Err(miss) if is_listed => self.faults.push(at.fault(Problem::UnknownRealm(miss))),
                Err(_) => self.add_realm(RealmRow { at, name, ..RealmRow::default() }),
            }
        }
        for (at, owner, territory) in self.capitals {
            // One that is another realm's has been conquered.
            let is_anothers = self.sheet.realms.iter().flat_map(|it| &it.capital).any(|it| names::same(it, &territory));
            let realm = self.sheet.realms.iter_mut().find(|realm| names::same(&realm.name, &owner));
            if realm.filter(|_| !is_anothers).is_some_and(|realm| realm.capital.replace(territory).is_some()) {
                self.faults.push(at.fault(Problem::TwoCapitals(owner)));
            }
        }
        self.sheet.turn = self.sheet.turn.or(self.played.map(|turn| turn + 1));
        self.sheet.ignored.truncate(MOST_REALMS);
        if self.sheet.realms.is_empty() {
            self.faults.push(RowNumber::default().fault(Problem::NoRealms));
        } else if self.sheet.lands.len() > MOST_ROWS {
            self.faults = vec![RowNumber::default().fault(Problem::TooLarge(MOST_ROWS))];
        }
        unless_faulty(self.sheet, self.faults)
    }
}
