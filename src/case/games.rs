//! A case's teams, and the side games, awards and changes of team that a turn lists.

use super::cast::DRAW;
use super::position::Position;
use super::source::{Fields, Node};
use crate::engine::battle::Margin;
use crate::engine::games::{Award, GameResult, GameScore, GamesInput, MOST_AWARDED, Opponent, Recipient, Report};
use crate::engine::ids::TeamId;
use crate::engine::teams::{Entrant, Profile};
use crate::engine::turn::Input;

const GUEST: &str = "guest";

/// Something that happens before a turn's orders.
pub(super) struct Happening {
    pub line: Option<usize>,
    pub input: Input,
    /// Whether it must be refused.
    pub refused: bool,
}

/// The names under `teams`, if the case has its own.
pub(super) fn team_names(top: &Fields) -> Option<Vec<String>> {
    top.get("teams").map(|node| node.entries().iter().map(|team| team.key.into()).collect())
}

/// Puts each realm on the team that lists it. A rulebook's own teams are dealt out in turn.
pub(super) fn seat_teams(top: &Fields, position: &mut Position) {
    let (teams, world) = (top.entries("teams"), &mut position.state.world);
    let names: Vec<_> = world.realms.iter().map(|realm| realm.name.clone()).collect();
    let dealt = Entrant::dealt(&names, if teams.is_empty() { position.rules.teams.len() } else { 0 });
    world.realms.iter_mut().zip(dealt).for_each(|(realm, entrant)| realm.team = entrant.profile.team);
    for (team, node) in (0..=u8::MAX).map(TeamId).zip(teams) {
        for member in node.list() {
            let Some(realm) = member.text().and_then(|name| member.or_fault(position.cast.realm(name))) else {
                continue;
            };
            if world[realm].team.replace(team).is_some() {
                member.fault("a realm is on one team only");
            }
        }
    }
}

/// A turn's `joins`, then its `games`, then its `awards`.
pub(super) fn read(turn: &Fields, position: &Position) -> Vec<Happening> {
    type Reader = fn(&Fields, &Position) -> Option<Input>;
    let kinds: [(_, Reader); 3] = [("joins", join), ("games", game), ("awards", award)];
    let happening = |(node, read): (Node, Reader)| {
        node.table(|fields| {
            let refused = fields.flag("refused").unwrap_or(false);
            Some(Happening { line: node.line, input: read(fields, position)?, refused })
        })
    };
    let listed = kinds.into_iter().flat_map(|(key, read)| turn.list(key).into_iter().map(move |node| (node, read)));
    listed.filter_map(happening).collect()
}

fn teams(position: &Position) -> impl Iterator<Item = (String, TeamId)> {
    position.rules.teams.iter().cloned().zip((0..=u8::MAX).map(TeamId))
}

fn join(fields: &Fields, position: &Position) -> Option<Input> {
    let realm =
        fields.need("realm", "the one that changes team").and_then(|it| it.or_fault(position.cast.realm(it.text()?)));
    let team = fields.need("team", "its new one").and_then(|node| node.one_of("team", teams(position)));
    Some(Input::Profile(realm?, Profile { team: Some(team?), ..Profile::default() }))
}

fn game(fields: &Fields, position: &Position) -> Option<Input> {
    let realm = |node: Node| node.or_fault(position.cast.realm(node.text()?));
    let side = |node: Node| {
        if node.is_text(GUEST) { Some(Opponent::Guest(String::new())) } else { realm(node).map(Opponent::Realm) }
    };
    let by = fields.need("by", "the realm that logs it").and_then(realm);
    let against = fields.need("against", "a realm or `guest`").and_then(side);
    let winner = fields.need("winner", "one of its sides or `draw`");
    let place = fields.some("place").and_then(|node| node.or_fault(position.cast.territory(node.text()?)));
    let score = fields.get("score").and_then(|node| {
        let figures: Vec<_> = node.list().into_iter().filter_map(|it| it.number(0..=GameScore::MOST)).collect();
        node.or_fault(figures.try_into().map(GameScore).map_err(|_| "a score is two numbers, as in `[85, 42]`".into()))
    });
    let challenge = fields.flag("challenge").unwrap_or(false);
    let (by, against, winner) = (by?, against?, winner?);
    let result = match winner.is_text(DRAW) {
        true => GameResult::Drew,
        false => winner.or_fault(match side(winner)? {
            named if named == Opponent::Realm(by) => Ok(GameResult::Won),
            named if named == against => Ok(GameResult::Lost),
            _ => Err("the winner is one of the game's sides, or `draw`".into()),
        })?,
    };
    let judged =
        score.and_then(|score| position.rules.club.margins.judge(score, result == GameResult::Drew, None).ok());
    let margin = judged.unwrap_or(Margin::Minor);

    Some(
        GamesInput::Play(Report { by, against, result, margin, place, score, size: None, challenge, terms: None })
            .into(),
    )
}

fn award(fields: &Fields, position: &Position) -> Option<Input> {
    let realms = position.cast.realms().map(|(realm, name)| (name.clone(), Recipient::Realm(realm)));
    let known = realms.chain(teams(position).map(|(name, team)| (name, Recipient::Team(team))));
    let to = fields.need("to", "a realm or a team").and_then(|node| node.one_of("realm or team", known));
    let points = fields.need("points", "such as 2").and_then(|node| node.number(-MOST_AWARDED..=MOST_AWARDED));
    let reason = fields.get("reason").and_then(Node::text).unwrap_or_default().into();
    Some(GamesInput::Award(Award { to: to?, points: points?, reason }).into())
}
