//! The standings, the results and the awards as CSV files. They hold only what everyone may know.

use super::GamesAction;
use crate::engine::games::{Award, Game, GameKind, Recipient};
use crate::engine::ids::RealmId;
use crate::engine::teams::TeamStanding;
use crate::present::Voice;
use crate::present::message::{Button, File, Message};
use crate::present::screens::Heading;

/// A value that a spreadsheet cannot take for a formula.
struct Cell(String);

/// A text that begins like a formula gets an apostrophe, which spreadsheets read as "this is text".
fn text(value: &str) -> Cell {
    let is_formula = value.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    Cell(if is_formula || value.starts_with(['\t', '\r']) { format!("'{value}") } else { value.into() })
}

fn figure(value: Option<impl Into<i64>>) -> Cell {
    Cell(value.map(|value| value.into().to_string()).unwrap_or_default())
}

fn yes_or_no(yes: bool) -> Cell {
    text(if yes { "yes" } else { "no" })
}

/// Every text is quoted, so that a spreadsheet that splits on semicolons finds no new cell in one. The byte-order mark
/// makes Excel read it as UTF-8.
fn sheet<const N: usize>(name: &str, about: &str, header: [&str; N], rows: impl Iterator<Item = [Cell; N]>) -> Message {
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    for row in std::iter::once(header.map(text)).chain(rows) {
        writer.write_record(row.map(|cell| cell.0)).expect("every row has the header's length");
    }
    let bytes = writer.into_inner().expect("it is written to memory");
    let file = File { name: name.into(), text: format!("\u{feff}{}", String::from_utf8_lossy(&bytes)) };
    Message { file: Some(file), ..Message::new(about) }
}

pub fn button(heading: &Heading) -> Button {
    heading.button("Download CSV", GamesAction::Spreadsheets.into())
}

pub fn all(voice: Voice, games: &[Game], awards: &[(u32, Award)]) -> Vec<Message> {
    let awards = (!awards.is_empty()).then(|| self::awards(voice, awards));
    [standings(voice), results(voice, games)].into_iter().chain(awards).collect()
}

fn team_of(voice: Voice<'_>, realm: RealmId) -> Option<&TeamStanding> {
    voice.view.teams.get(voice.view.team_of(realm)?.index())
}

fn standings(voice: Voice) -> Message {
    let view = voice.view;
    let row = |(rank, realm): (u32, RealmId)| {
        let (standing, results, team) = (&view.realms[realm.index()], view.games.of(realm), team_of(voice, realm));
        let form = results.form();
        [
            figure(Some(rank)),
            text(&standing.name),
            text(team.map_or("", |team| &team.name)),
            text(standing.faction.as_deref().unwrap_or_default()),
            figure(standing.score),
            figure(team.and_then(|team| team.score)),
            figure(standing.lands.map(|lands| lands as u32)),
            figure(Some(form.played())),
            figure(Some(form.won)),
            figure(Some(form.drawn)),
            figure(Some(form.lost)),
            figure(Some(results.scored)),
            figure(Some(results.conceded)),
            figure(Some(results.awards)),
            yes_or_no(standing.out),
        ]
    };
    let header = [
        "rank",
        "realm",
        "team",
        "faction",
        "score",
        "team score",
        "territories",
        "played",
        "won",
        "drawn",
        "lost",
        "scored",
        "conceded",
        "awards",
        "fallen",
    ];
    sheet("standings.csv", "The standings.", header, (1..).zip(voice.ranking()).map(row))
}

fn results(voice: Voice, games: &[Game]) -> Message {
    let view = voice.view;
    let names = |game: &Game, sides: &[usize]| {
        let side = |&side: &usize| match (game.sides.get(side).map_or(&[][..], Vec::as_slice), &game.guest) {
            ([], Some(guest)) => format!("guest {guest}").trim().into(),
            ([], None) => view.name(RealmId::NEUTRAL).into(),
            (realms, _) => realms.iter().map(|&realm| view.name(realm)).collect::<Vec<_>>().join(" & "),
        };
        text(&sides.iter().map(side).collect::<Vec<String>>().join(" & "))
    };
    let row = |game: &Game| {
        let first = game.winner.unwrap_or(0);
        let others: Vec<_> = (0..game.sides.len()).filter(|&side| side != first).collect();
        let uncounted = game.players().filter(|realm| !game.counts_for.contains(realm)).map(|realm| view.name(realm));
        [
            figure(Some(game.number.0)),
            figure(Some(game.turn)),
            text(match game.kind {
                GameKind::Scheduled => "battle",
                GameKind::Quick | GameKind::Diced => "dice",
                GameKind::Challenge => "challenge",
                GameKind::Logged => "logged",
            }),
            names(game, &[first]),
            text(if game.winner.is_some() { "beat" } else { "drew with" }),
            names(game, &others),
            text(game.winner.map_or("", |_| game.margin.id())),
            figure(game.score.map(|score| score.0[0])),
            figure(game.score.map(|score| score.0[1])),
            text(game.place.map_or("", |at| &voice.rules.map[at].name)),
            figure(game.size),
            text(&uncounted.collect::<Vec<_>>().join(" & ")),
        ]
    };
    let header = [
        "game",
        "turn",
        "kind",
        "side",
        "result",
        "opponent",
        "margin",
        "score",
        "opponent's score",
        "place",
        "size",
        "not counted for",
    ];
    sheet("results.csv", "Every game so far, but for those that dice settled.", header, games.iter().map(row))
}

fn awards(voice: Voice, awards: &[(u32, Award)]) -> Message {
    let row = |(turn, award): &(u32, Award)| {
        let to = match award.to {
            Recipient::Realm(realm) => voice.view.name(realm),
            Recipient::Team(team) => voice.view.teams.get(team.index()).map_or("", |team| &team.name),
        };
        [figure(Some(*turn)), text(to), figure(Some(award.points)), text(&award.reason)]
    };
    sheet("awards.csv", "The awards.", ["turn", "to", "points", "reason"], awards.iter().map(row))
}
