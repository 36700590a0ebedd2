//! Unscheduled games, scores, awards and teams in words.

use std::fmt;

use crate::engine::battle::Margin;
use crate::engine::games::{
    Award, Game, GameKind, GameScore, GamesFact, GamesRefusal, MOST_AWARDED, Recipient, ScoreFault, Special,
};
use crate::engine::ids::TeamId;
use crate::present::Voice;
use crate::present::text::{count, escape, number, stack};

impl fmt::Display for GameScore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}–{}", number(self.0[0]), number(self.0[1]))
    }
}

impl Voice<'_> {
    pub fn team(&self, team: TeamId) -> String {
        self.view.teams.get(team.index()).map(|team| escape(&team.name)).unwrap_or_default()
    }

    pub fn recipient(&self, to: Recipient) -> String {
        match to {
            Recipient::Realm(realm) => self.realm(realm),
            Recipient::Team(team) => format!("team {}", self.team(team)),
        }
    }

    pub(in crate::present) fn games_fact(&self, fact: &GamesFact) -> String {
        match *fact {
            GamesFact::Played(ref game) => self.played(game),
            GamesFact::Awarded(ref award) => self.award(award),
            GamesFact::ChangedTeam { realm, from, to } => {
                format!("🔀 **{} leaves {} for {}.**", self.realm(realm), self.team(from), self.team(to))
            }
        }
    }

    pub fn award(&self, award: &Award) -> String {
        let (to, points) = (self.recipient(award.to), count(award.points.unsigned_abs() as usize, "point"));
        match award.points {
            ..0 => format!("⚠️ **{points}** from **{to}**: {}", escape(&award.reason)),
            0.. => format!("🏅 **{points}** to **{to}**: {}", escape(&award.reason)),
        }
    }

    /// One side of a game, by its realms or as a guest.
    pub fn game_side(&self, game: &Game, side: usize) -> String {
        match (game.sides.get(side).filter(|realms| !realms.is_empty()), game.guest.as_deref()) {
            (Some(realms), _) => self.realms(realms.iter().copied()),
            (None, Some("")) => "a guest".into(),
            (None, Some(name)) => format!("{} (a guest)", escape(name)),
            (None, None) => self.realm(crate::engine::ids::RealmId::NEUTRAL),
        }
    }

    /// "Redmarch beat Bluewater 85–42 at Oakhurst", for a game of two sides.
    pub fn game_result(&self, game: &Game) -> String {
        let first = game.winner.unwrap_or(0);
        let verb = match (game.winner, game.margin) {
            (None, _) => "drew with",
            (_, Margin::Minor) => "beat",
            (_, Margin::Solid) => "soundly beat",
            (_, Margin::Massacre) => "crushed",
        };
        let score = game.score.map(|score| format!(" {score}")).unwrap_or_default();
        let (one, other) = (self.game_side(game, first), self.game_side(game, usize::from(first == 0)));
        format!("{one} {verb} {other}{score}{}", self.at(game.place))
    }

    fn played(&self, game: &Game) -> String {
        let taken = if game.taken { ", and takes it" } else { "" };
        let how = match (game.kind, game.size) {
            (GameKind::Diced, _) => ", by dice".into(),
            (_, Some(size)) => format!(", {} points", number(size)),
            _ => String::new(),
        };
        let uncounted: Vec<_> = game.players().filter(|realm| !game.counts_for.contains(realm)).collect();
        let friendly = match uncounted[..] {
            [] => String::new(),
            _ if game.counts_for.is_empty() => " It is past this turn's limit, so it scores nothing.".into(),
            _ => format!(" It is past this turn's limit for {}.", self.realms(uncounted)),
        };
        format!("⚔️ **{}{taken}** (game {}{how}).{friendly}", self.game_result(game), game.number.0)
    }

    pub fn special(&self, special: &Special) -> String {
        match special {
            Special::Rule(rule) => format!("**In every game this turn:** {}", escape(rule)),
            Special::Prize(more) => format!("**This turn a win scores {} more.**", count((*more).into(), "point")),
        }
    }

    /// What story events have laid on this turn's games.
    pub fn specials(&self) -> String {
        stack(self.view.games.specials.iter().map(|special| self.special(special)))
    }
}

impl fmt::Display for ScoreFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::WinnerScoredLess => {
                f.write_str("That score gives the winner less than the loser. Put the winner's first, as in `85-42`.")
            }
            Self::IsADraw(0) => f.write_str("Level scores are a draw. Give `winner:draw`, or leave the score out."),
            Self::IsADraw(most) => {
                write!(f, "Here scores within {most} of each other are a draw. Give `winner:draw`, or check the score.")
            }
            Self::IsNoDraw(0) => f.write_str("A draw has level scores. Name the winner, or leave the score out."),
            Self::IsNoDraw(most) => {
                write!(f, "Here a draw has scores within {most} of each other. Name the winner, or check the score.")
            }
            Self::OtherMargin(margin) => {
                write!(f, "Here that score makes the margin `{}`. Leave `margin` out, or check the score.", margin.id())
            }
        }
    }
}

impl fmt::Display for GamesRefusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match *self {
            Self::NoSideGames => {
                "This campaign counts only the battles that its turns set, which `/battle list` shows. An organiser can \
                 allow others with `/gm set setting:side-games value:on`."
            }
            Self::NoGuests => "Games against guests do not count in this campaign. Name another realm as the opponent.",
            Self::NoPlaces => "Side games are not fought for a place in this campaign. Leave `place` out.",
            Self::HiddenForces => {
                "Under fog a side game cannot be for a place, since its result would show where forces stand. Play it \
                 for points, or start a campaign with `fog:open`."
            }
            Self::NoSuchRealm => "That realm is not in this campaign. `/campaign status` lists those that are.",
            Self::NoSuchTeam => "That team is not in this campaign. `/campaign status` lists those that are.",
            Self::Fallen => "A realm that has fallen plays no games. Its player can be named as a `guest`.",
            Self::AgainstOneself => "You cannot play against yourself. Name another realm, or `guest`.",
            Self::AgainstTeamMate => "Team-mates never fight each other. Name a realm of another team.",
            Self::TooMany(most) => {
                return write!(f, "Nobody can have more than {most} side games in a turn. Log it in the next one.");
            }
            Self::NeverAtStake => "That place is never at stake in a side game. Pick one that the command suggests.",
            Self::HeldByAnother => {
                "That place is held by someone who is not in the game. Play for one that either side holds, or nobody."
            }
            Self::Score(fault) => return fault.fmt(f),
            Self::AwardOutOfRange => return write!(f, "An award gives or takes at most {MOST_AWARDED} points."),
            Self::MidTurn => "Teams change only between battles. Try again when the next turn opens.",
            Self::NoRivalsLeft => "That would put every realm on one team. Move another realm the other way first.",
            Self::BattleWaits => "That realm has a game that is not settled yet. It can change team once that is.",
            Self::Entangled => {
                "That realm shares ground with a realm of its old team or its new one. It can change team once their \
                 forces have parted."
            }
        })
    }
}
