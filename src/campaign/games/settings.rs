//! The settings of teams, side games, scores and game sizes, which `/gm set` changes like any other.

use super::typed;
use crate::campaign::Campaign;
use crate::campaign::gm::settings::{ON_OFF, Setting, is_lobby};
use crate::campaign::request::{Refused, refuse};
use crate::campaign::seats::create::in_points;
use crate::campaign::seats::lobby::MOST_TURNS;
use crate::campaign::typed::{SWITCH, one_of, whole, within};
use crate::engine::games::{GamesRefusal, Margins, PlaceRule, TeamScore, TieBreak, can_stake_places};
use crate::engine::names::fold;
use crate::engine::turn::Refusal;
use crate::present::campaign::games::settings::{self as words, GameSettingRefusal};
use crate::present::campaign::tools::on_or_off;
use crate::present::text::id;
use crate::store::Status;

/// What `on` means for `side-games`.
const USUAL_SIDE_GAMES: u8 = 2;

pub const SETTINGS: &[Setting] = &[
    Setting {
        name: "teams",
        about: words::TEAMS,
        examples: words::TEAMS_EXAMPLES,
        applies: |it| is_lobby(it) || !it.rules.teams.is_empty(),
        get: |it| Some(it.rules.teams.join(", ")).filter(|all| !all.is_empty()).unwrap_or("none".into()),
        set: Campaign::set_teams,
    },
    Setting {
        name: "team-score",
        about: words::TEAM_SCORE,
        examples: &["sum", "scaled"],
        applies: |it| !it.rules.teams.is_empty(),
        get: |it| id(&it.rules.club.team_score),
        set: |it, typed| {
            if it.rules.teams.is_empty() {
                return refuse(GameSettingRefusal::NoTeams);
            }
            one_of("value", typed, &TeamScore::ALL).map(|how| it.club().team_score = how)
        },
    },
    Setting {
        name: "side-games",
        about: words::SIDE_GAMES,
        examples: &["on", "off", "1", "2", "3"],
        applies: |_| true,
        get: |it| limit(it.rules.club.side_games.each_turn),
        set: |it, typed| {
            let most = read_limit("side-games", typed, USUAL_SIDE_GAMES)?;
            if let Some(game) = it.setup.side_games.open.values().find(|game| most == 0 && game.claim.is_some()) {
                return refuse(GameSettingRefusal::ResultOpen([game.by, game.against].map(|side| it.realm_name(side))));
            }
            it.club().side_games.each_turn = most;
            Ok(())
        },
    },
    Setting {
        name: "same-opponent",
        about: words::SAME_OPPONENT,
        examples: &["1", "2", "off"],
        applies: |it| it.rules.club.side_games.are_on(),
        get: |it| limit(it.rules.club.side_games.same_opponent),
        set: |it, typed| {
            it.has_side_games()?;
            read_limit("same-opponent", typed, 1).map(|most| it.club().side_games.same_opponent = most)
        },
    },
    Setting {
        name: "side-game-points",
        about: words::SIDE_GAME_POINTS,
        examples: words::SIDE_GAME_POINTS_EXAMPLES,
        applies: |it| it.rules.club.side_games.are_on(),
        get: |it| words::worth(&it.rules.club.side_games),
        set: Campaign::set_side_game_points,
    },
    Setting {
        name: "side-game-places",
        about: words::SIDE_GAME_PLACES,
        examples: &["none", "named", "contested", "any"],
        applies: |it| it.rules.club.side_games.are_on(),
        get: |it| id(&it.rules.club.side_games.place),
        set: |it, typed| {
            it.has_side_games()?;
            let rule = one_of("value", typed, &PlaceRule::ALL)?;
            if rule.is_at_stake() && !can_stake_places(&it.rules) {
                return Err(Refusal::from(GamesRefusal::HiddenForces).into());
            }
            it.club().side_games.place = rule;
            Ok(())
        },
    },
    Setting {
        name: "guests",
        about: words::GUESTS,
        examples: ON_OFF,
        applies: |it| it.rules.club.side_games.are_on(),
        get: |it| on_or_off(it.rules.club.side_games.guests).into(),
        set: |it, typed| {
            it.has_side_games()?;
            one_of("value", typed, &SWITCH).map(|on| it.club().side_games.guests = on)
        },
    },
    Setting {
        name: "margins",
        about: words::MARGINS,
        examples: words::MARGINS_EXAMPLES,
        applies: |_| true,
        get: |it| words::margins(&it.rules.club.margins),
        set: Campaign::set_margins,
    },
    Setting {
        name: "tie-break",
        about: words::TIE_BREAK,
        examples: &["none", "wins", "scored", "difference"],
        applies: |_| true,
        get: |it| id(&it.rules.club.tie_break),
        set: |it, typed| one_of("tie-break", typed, &TieBreak::ALL).map(|by| it.club().tie_break = by),
    },
];

fn limit(most: u8) -> String {
    if most == 0 { "off".into() } else { most.to_string() }
}

fn read_limit(name: &'static str, typed: &str, usual: u8) -> Result<u8, Refused> {
    const MOST: u32 = 20;
    match one_of("value", typed, &SWITCH) {
        Ok(on) => Ok(if on { usual } else { 0 }),
        Err(_) => Ok(within(name, whole(typed)?, 0..=MOST)? as u8),
    }
}

/// Figures that all have labels, before or after each, or that have none and come in the labels' order.
fn labelled<const N: usize>(typed: &str, labels: [&str; N], most: u32) -> Option<[Option<u32>; N]> {
    let parts = typed.split(|c: char| c.is_whitespace() || ",;/:=-".contains(c)).filter(|part| !part.is_empty());
    let (figures, names): (Vec<_>, Vec<_>) = parts.partition(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    let slot = |name: &&str| labels.iter().position(|label| fold(name).starts_with(&label[..3]));
    let slots: Vec<_> =
        if names.is_empty() { (0..figures.len()).collect() } else { names.iter().map(slot).collect::<Option<_>>()? };
    if slots.len() != figures.len() || figures.is_empty() || typed.trim().starts_with('-') || typed.contains(" -") {
        return None;
    }
    let mut read = [None; N];
    for (slot, figure) in slots.into_iter().zip(figures) {
        if read.get_mut(slot)?.replace(figure.parse().ok().filter(|&it| it <= most)?).is_some() {
            return None;
        }
    }
    Some(read)
}

impl Campaign {
    fn has_side_games(&self) -> Result<(), Refused> {
        if self.rules.club.side_games.are_on() { Ok(()) } else { refuse(GameSettingRefusal::NoSideGames) }
    }

    fn set_side_game_points(&mut self, typed: &str) -> Result<(), Refused> {
        const MOST: u32 = 100;
        self.has_side_games()?;
        let read = labelled(typed, ["win", "draw", "loss"], MOST).ok_or(GameSettingRefusal::BadWorth(MOST))?;
        let [win, draw, loss] = read.map(|figure| figure.unwrap_or(0) as u8);
        if win < draw || draw < loss {
            return refuse(GameSettingRefusal::BadWorth(MOST));
        }
        let games = &mut self.club().side_games;
        (games.played, games.won, games.drawn) = (loss, win - loss, draw - loss);
        Ok(())
    }

    fn set_margins(&mut self, typed: &str) -> Result<(), Refused> {
        let read = match fold(typed).as_str() {
            "none" | "off" => Some([None; 4]),
            _ => labelled(typed, ["solid", "massacre", "draw", "bonus"], u16::MAX.into()),
        };
        let margins = read.and_then(|read| {
            let [solid, massacre, draw, bonus] = read.map(|figure| figure.unwrap_or(0) as u16);
            Some(Margins { draw, solid, massacre, bonus: bonus.try_into().ok()? }).filter(Margins::rise)
        });
        self.club().margins = margins.ok_or(GameSettingRefusal::BadMargins)?;
        Ok(())
    }

    /// One size is that of a new army, and is fixed at the start. A list gives the games' sizes by turn, and can be
    /// changed in play, since the armies on the map stay as they are.
    pub fn set_points(&mut self, typed: &str) -> Result<(), Refused> {
        in_points(&self.rules)?;
        let sizes = typed::sizes(typed)?;
        let (in_lobby, Some(&opening)) = (self.setup.status == Status::Lobby, sizes.first()) else {
            return refuse(GameSettingRefusal::BadSizes(MOST_TURNS));
        };
        let first = if in_lobby { opening } else { self.rules.banner_points };
        if sizes.len() > MOST_TURNS as usize {
            return refuse(GameSettingRefusal::BadSizes(MOST_TURNS));
        } else if sizes.len() == 1 && !in_lobby {
            return refuse(GameSettingRefusal::FixedSize(first));
        } else if sizes.iter().any(|&size| size < first) {
            return refuse(GameSettingRefusal::Shrinks(first));
        }
        let variant = &mut self.setup.variant;
        (variant.points, variant.sizes) = (Some(first), if sizes.len() > 1 { sizes } else { Vec::new() });
        Ok(())
    }

    pub fn shown_points(&self) -> String {
        let sizes: Vec<_> = self.rules.sizes.iter().map(u32::to_string).collect();
        if sizes.is_empty() { self.rules.banner_points.to_string() } else { sizes.join(", ") }
    }
}
