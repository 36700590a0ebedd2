//! Challenges and logged games, from the offer to the confirmed result.

use super::GamesAction;
use crate::engine::games::{Game, GameResult, PlaceRule, Terms, Uncounted};
use crate::engine::ids::{BattleId, RealmId, TerritoryId};
use crate::engine::rulebook::Rules;
use crate::present::Voice;
use crate::present::campaign::battles::JudgedBy;
use crate::present::message::{Button, Entry, MOST_ENTRIES, Message, Tone, UserId};
use crate::present::screens::{Heading, Screens};
use crate::present::text::{bullets, capitalise, count, escape, list as listed, moment, number, quote, stack};
use crate::time::Time;

pub const GUEST: &str = "guest";
pub const WINNER_CALLED: &str = "side in that game called";
pub const REPLACES_EARLIER: &str =
    "This replaces the earlier report. To log a second game between you, have the first confirmed.";
pub const REPLACES_CHALLENGE: &str = "This replaces the earlier challenge between you, which had no answer.";

const LAST_TURN: &str = "This is the last turn, so it counts only if it is settled before the campaign ends.";

/// What a player may type for the winner, besides a name.
pub const RESULTS: [(&str, GameResult); 9] = [
    ("me", GameResult::Won),
    ("I won", GameResult::Won),
    ("won", GameResult::Won),
    ("I lost", GameResult::Lost),
    ("lost", GameResult::Lost),
    ("them", GameResult::Lost),
    ("opponent", GameResult::Lost),
    ("draw", GameResult::Drew),
    ("tie", GameResult::Drew),
];

pub enum SideGameRefusal {
    BadScore(String),
    /// After the reason why no realm has the name.
    OrAGuest(String),
    ChallengedAGuest,
    LoggedAComputer(String),
    Gone,
    NotYours,
    Changed,
    ChangedTooOften,
    ResultOpen(String),
    AlreadyAgreed(String),
    WouldNotCount(Uncounted),
    NotTheJudge,
    NothingToScore,
    TooLateToCorrect(BattleId),
    AlreadyTheResult,
    MarginNeedsAWinner,
    OwnGame,
}

impl From<SideGameRefusal> for String {
    fn from(refusal: SideGameRefusal) -> Self {
        use SideGameRefusal::*;
        match refusal {
            BadScore(typed) => {
                format!("{} is not a score. Give two whole numbers, the winner's first, as in `85-42`.", quote(&typed))
            }
            OrAGuest(why) => format!("{why} For someone outside the campaign, write `guest` or `guest Sam`."),
            ChallengedAGuest => "A guest needs no challenge. Play the game, and record it with `/battle log`.".into(),
            LoggedAComputer(name) => {
                format!("The computer rules {name}. `/battle challenge` plays it by dice, or log a `guest`.")
            }
            Gone => "That game has been settled or called off. `/battle list` shows those that are open.".into(),
            NotYours => "That is for the other side of this game to answer. `/battle list` shows your own.".into(),
            Changed => "That report has been changed since. `/battle list` shows it as it stands.".into(),
            ChangedTooOften => "That report has been changed too often. Wait for an answer, or take it back.".into(),
            ResultOpen(name) => {
                format!("A result between you and {name} is open. Settle it from `/battle list` first.")
            }
            AlreadyAgreed(name) => format!("You and {name} have a game agreed. `/battle list` has its buttons."),
            WouldNotCount(why) => format!("That game would not count: you have {}. Try next turn.", uncounted(why)),
            NotTheJudge => "Only an organiser who did not play in that game can rule on it.".into(),
            NothingToScore => "Say who won first, or give both with `/battle report`.".into(),
            TooLateToCorrect(game) => {
                format!(
                    "Game {} is too far back to correct, or from before a newcomer, a change of team or new rules. \
                     `/gm award` can put the points right.",
                    game.0
                )
            }
            AlreadyTheResult => "That is the game's result already.".into(),
            MarginNeedsAWinner => "A draw has no margin. Leave `margin` out.".into(),
            OwnGame => "That would undo a game of your own. Ask another organiser.".into(),
        }
    }
}

pub enum SideGameNotice {
    StillOffered(String),
    CalledOff {
        by: String,
        other: String,
        declined: bool,
    },
    TakenBack {
        by: String,
        other: String,
        theirs_stays: bool,
    },
    Lapsed {
        sides: [String; 2],
        reported: bool,
    },
    Disputed {
        by: String,
        reporter: String,
        judges: JudgedBy,
    },
    Ruled {
        who: UserId,
        sides: [String; 2],
        counts: bool,
    },
    PlaceGone(String),
    /// With the turn that is to open again.
    CountsLater(u32),
    /// With the new deadline.
    EndPutOff(Time),
}

impl From<SideGameNotice> for String {
    fn from(notice: SideGameNotice) -> Self {
        use SideGameNotice::*;
        match notice {
            StillOffered(name) => format!("{name} has your challenge already, and has yet to answer."),
            CalledOff { by, other, declined: true } => format!("{by} declined the challenge from {other}."),
            CalledOff { by, other, .. } => format!("{by} called off the game with {other}."),
            TakenBack { by, other, theirs_stays } => {
                let stays = if theirs_stays { format!(" The report from {other} stays.") } else { String::new() };
                format!("{by} took back their report of the game with {other}.{stays}")
            }
            Lapsed { sides: [one, other], reported: true } => {
                format!("The game between {one} and {other} was never confirmed, and can no longer count.")
            }
            Lapsed { sides: [one, other], .. } => format!("The challenge between {one} and {other} has lapsed."),
            Disputed { by, reporter, judges } => {
                let who = match judges {
                    JudgedBy::Organiser => "An organiser has been asked to rule. Until then",
                    JudgedBy::OtherPlayers => "The other players have been asked to rule. Until then",
                    JudgedBy::Nobody => "Nobody else can rule on it, so",
                };
                format!("⚖️ {by} disputes the game that {reporter} reported. {who} it counts only if you both agree.")
            }
            Ruled { who, sides: [one, other], counts } => {
                let verb = if counts { "ruled on" } else { "threw out" };
                format!("⚖️ {who} {verb} the game between {one} and {other}.")
            }
            EndPutOff(until) => format!(
                "⏳ Some reported games are not confirmed, so the campaign now ends {}. Any that has not been \
                 confirmed or ruled on by then will not count.",
                moment(until)
            ),
            CountsLater(turn) => {
                format!("✅ The game is recorded. It counts for turn {turn}, as soon as that opens again.")
            }
            PlaceGone(place) => {
                format!("{place} is no longer at stake between its players, so the game below counts only for points.")
            }
        }
    }
}

fn uncounted(why: Uncounted) -> String {
    match why {
        Uncounted::EnoughGames(most) => format!("had this turn's {}", count(most.into(), "side game")),
        Uncounted::SameOpponent(1) => "already played this opponent this turn".into(),
        Uncounted::SameOpponent(most) => format!("played this opponent {most} times this turn"),
    }
}

/// A game that is yet to be played. An opponent of `None` is a guest.
pub struct Matchup {
    pub by: RealmId,
    pub against: Option<RealmId>,
    pub place: Option<TerritoryId>,
}

fn button(heading: &Heading, label: &str, action: GamesAction) -> Button {
    heading.button(label, action.into())
}

fn result_buttons(heading: &Heading, action: impl Fn(GameResult) -> GamesAction) -> [Button; 3] {
    [
        ("I won", GameResult::Won, Tone::Good),
        ("I lost", GameResult::Lost, Tone::Grave),
        ("Draw", GameResult::Drew, Tone::Plain),
    ]
    .map(|(label, result, tone)| button(heading, label, action(result)).tone(tone))
}

/// "A win scores 3, a draw 2 and a loss 1."
pub fn worth(rules: &Rules) -> String {
    let each = rules.club.side_games;
    let [win, draw, loss] = [each.won, each.drawn, 0].map(|more| u32::from(each.played) + u32::from(more));
    if win + draw == 0 { String::new() } else { format!("A win scores {win}, a draw {draw} and a loss {loss}.") }
}

impl Matchup {
    /// "Redmarch against Bluewater, for Oakhurst".
    fn title(&self, voice: Voice) -> String {
        let against = self.against.map_or("a guest".into(), |realm| voice.realm(realm));
        let word = if voice.rules.club.side_games.place.is_at_stake() { "for" } else { "at" };
        let place = self.place.map(|at| format!(", {word} {}", voice.place(at))).unwrap_or_default();
        format!("{} against {against}{place}", voice.realm(self.by))
    }

    /// What is at stake, how large the game is, and whom it would not count for.
    fn particulars(&self, voice: Voice) -> String {
        let (rules, view) = (voice.rules, voice.view);
        let stake = self.place.filter(|_| rules.club.side_games.place.is_at_stake()).map(|at| {
            let held = view[at].owner.map(|owner| format!(", which {} holds now", voice.realm(owner)));
            format!("The winner holds **{}**{}.", voice.place(at), held.unwrap_or_default())
        });
        let size = rules.mechanics.unit().is_none().then(|| number(rules.game_size(view.turn)));
        let armies = size.map(|size| format!("Games this turn are **{size}** points.")).unwrap_or_default();
        let sides = [(self.by, self.against)].into_iter().chain(self.against.map(|other| (other, Some(self.by))));
        let limits = sides.filter_map(|(realm, other)| {
            let why = view.games.uncounted(Terms::now(rules, view.turn), realm, other)?;
            Some(format!("⚠️ It would not count for {}, who has {}.", voice.realm(realm), uncounted(why)))
        });
        let own = stack(voice.own_terms([Some(self.by), self.against], self.place));
        stack([stake.unwrap_or_default(), armies, own, worth(rules), voice.specials()].into_iter().chain(limits))
    }
}

pub fn opponents(public: Screens, realms: &[RealmId]) -> Message {
    let voice = public.voice;
    let entry = |&realm: &RealmId| {
        let standing = &voice.view.realms[realm.index()];
        let about =
            standing.team.map(|team| voice.team(team)).into_iter().chain(standing.faction.as_deref().map(escape));
        Entry::new(&voice.realm(realm), &standing.name).detail(&about.collect::<Vec<_>>().join(", "))
    };
    let guest = Entry::new("A guest", GUEST).detail("Someone who is not in the campaign");
    let guest = voice.rules.club.side_games.guests.then_some(guest);
    let entries: Vec<_> = realms.iter().map(entry).chain(guest).collect();
    let control = |part| public.heading.control(GamesAction::Opponent(part).into());
    Message::new("Whom did you play, or want to challenge?").menu("Pick an opponent", &entries, control)
}

pub fn place_entry(voice: Voice, at: TerritoryId) -> Entry {
    let held = voice.view[at].owner.map(|owner| format!(", held by {}", voice.realm(owner))).unwrap_or_default();
    Entry::new(&format!("{}{held}", voice.place(at)), &voice.rules.map[at].name)
}

/// Asks where a game is fought, and whether it is a challenge or has been played.
pub fn plan(public: Screens, matchup: &Matchup, places: &[TerritoryId], against_computer: bool) -> Message {
    const MOST_PLACES: usize = 2 * MOST_ENTRIES;
    let (voice, heading, Matchup { against, place, .. }) = (public.voice, public.heading, matchup);
    let (against, place) = (*against, *place);
    let first = if place.is_none() && !places.is_empty() { "Pick the place first. " } else { "" };
    let (next, buttons) = match against {
        Some(realm) if against_computer => {
            ("The computer plays by even dice.", vec![button(heading, "Roll for it", GamesAction::Dice(realm, place))])
        }
        _ => {
            let challenge = against.map(|realm| button(heading, "Challenge", GamesAction::Challenge(realm, place)));
            let results = result_buttons(heading, |result| GamesAction::Log(against, place, result));
            let next =
                if against.is_some() { "Say how it went, or challenge them to play it." } else { "Say how it went." };
            (next, results.into_iter().chain(challenge.map(|it| it.tone(Tone::Main))).collect())
        }
    };
    let more =
        if places.len() > MOST_PLACES { "-# `/battle log` and `/battle challenge` take any other place." } else { "" };
    let entries: Vec<_> = places.iter().take(MOST_PLACES).map(|&at| place_entry(voice, at)).collect();
    let title = format!("### ⚔️ {}", matchup.title(voice));
    Message::new(stack([title, matchup.particulars(voice), format!("{first}{next}"), more.into()]))
        .menu("Pick the place", &entries, |part| heading.control(GamesAction::Place(against, part).into()))
        .buttons(buttons)
}

pub fn offer_dice(public: Screens, matchup: &Matchup) -> Message {
    plan(public, matchup, &[], true)
}

/// A challenge that has not been answered, for either side.
pub fn offer(public: Screens, matchup: &Matchup, serial: u32, reader: RealmId) -> Message {
    let (voice, heading) = (public.voice, public.heading);
    let title = format!("### ⚔️ A challenge: {}", matchup.title(voice));
    let (next, buttons) = match reader == matchup.by {
        true => (
            "I have passed it on, and will tell you their answer.",
            vec![button(heading, "Withdraw", GamesAction::CallOff(serial))],
        ),
        false => {
            let accept = button(heading, "Accept", GamesAction::Accept(serial)).tone(Tone::Good);
            ("Will you play it?", vec![accept, button(heading, "Decline", GamesAction::CallOff(serial))])
        }
    };
    Message::new(stack([title, matchup.particulars(voice), next.into()])).buttons(buttons)
}

pub fn accepted(voice: Voice, matchup: &Matchup) -> String {
    format!("⚔️ A challenge is on: **{}**.", matchup.title(voice))
}

/// A challenge that both have agreed to.
pub fn brief(public: Screens, matchup: &Matchup, serial: u32) -> Message {
    let (voice, heading) = (public.voice, public.heading);
    let title = format!("### ⚔️ {}", matchup.title(voice));
    Message::new(stack([title, matchup.particulars(voice), "The game is on. Tell me how it went.".into()]))
        .buttons(result_buttons(heading, |result| GamesAction::Result(serial, result)))
        .buttons([button(heading, "Call it off", GamesAction::CallOff(serial))])
}

/// For a side game between two who also have a battle to fight.
pub fn not_the_battle(battle: BattleId) -> String {
    format!("⚠️ This is a side game, and not battle {}. To report that one, use its brief in `/battle list`.", battle.0)
}

/// For a report that names another place than its challenge did.
pub fn instead_of(voice: Voice, agreed: TerritoryId) -> String {
    format!(
        "⚠️ This is the challenge that was agreed for {}. To play that as well, challenge again once this is settled.",
        voice.place(agreed)
    )
}

pub const CHANGED_SINCE: &str =
    "The report has changed since that message, so I have not ruled. This is how it stands.";

/// What a reported game waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awaits {
    Confirmation,
    OverdueConfirmation,
    /// It stands at this time if nobody answers.
    Silence(Time),
    Ruling,
}

pub struct ShownClaim {
    pub serial: u32,
    pub revision: u8,
    pub reporter: RealmId,
    /// As it would be settled now.
    pub game: Game,
    /// The same, as the other side reported it.
    pub rival: Option<Game>,
    pub awaits: Awaits,
}

/// "Redmarch scores 3 and Bluewater 1, and Redmarch takes Oakhurst."
fn consequence(voice: Voice, game: &Game) -> String {
    let (rules, each) = (voice.rules, voice.rules.club.side_games);
    let points = |realm: RealmId| {
        let prize = u32::from(rules.club.margins.bonus) * game.margin as u32 + voice.view.games.prize().unsigned_abs();
        let more = match game.winner {
            None => each.drawn.into(),
            Some(_) if game.winners().contains(&realm) => u32::from(each.won) + prize,
            Some(_) => 0,
        };
        match (game.counts_for.contains(&realm), u32::from(each.played) + more) {
            (false, _) | (true, 0) => None,
            (true, points) => Some(format!("{} scores {points}", voice.realm(realm))),
        }
    };
    let taken = game.place.zip(game.winners().first()).filter(|_| game.taken);
    let taken = taken.map(|(at, &winner)| format!("{} takes {}", voice.realm(winner), voice.place(at)));
    let uncounted: Vec<_> = game.players().filter(|realm| !game.counts_for.contains(realm)).collect();
    let limit =
        (!uncounted.is_empty()).then(|| format!("it is past this turn's limit for {}", voice.realms(uncounted)));
    let parts: Vec<_> = taken.into_iter().chain(game.players().filter_map(points)).chain(limit).collect();
    if parts.is_empty() { "the game is recorded.".into() } else { format!("{}.", listed(parts, "and")) }
}

fn account(voice: Voice, game: &Game) -> String {
    let size = game.size.map(|size| format!(", at {} points", number(size))).unwrap_or_default();
    format!("**{}**{size}", voice.game_result(game))
}

impl ShownClaim {
    pub fn for_side(&self, public: Screens, reader: RealmId) -> Message {
        let (voice, heading, serial) = (public.voice, public.heading, self.serial);
        let own = self.rival.as_ref().map(|rival| format!("You reported: {}.", account(voice, rival)));
        let (account, effect) = (account(voice, &self.game), consequence(voice, &self.game));
        let wait = match self.awaits {
            Awaits::Confirmation => String::new(),
            Awaits::OverdueConfirmation => "It has had no answer, so it can now be ruled on.".into(),
            Awaits::Silence(until) => format!("With no answer it stands {}.", moment(until)),
            Awaits::Ruling => "It is disputed, and waits for a ruling or for you both to agree.".into(),
        };
        let is_last = voice.rules.is_last_turn(voice.view.turn) && !matches!(self.awaits, Awaits::Silence(_));
        let wait = stack([wait, if is_last { LAST_TURN.into() } else { String::new() }]);
        if reader != self.reporter {
            let text = [
                format!("⚔️ {} reports: {account}.", voice.realm(self.reporter)),
                format!("If you confirm, {effect}"),
                own.unwrap_or_default(),
                wait,
            ];
            return Message::new(stack(text)).buttons([
                button(heading, "Confirm", GamesAction::Confirm(serial, self.revision)).tone(Tone::Good),
                button(heading, "Dispute", GamesAction::Dispute(serial, self.revision)).tone(Tone::Grave),
            ]);
        }
        let other = voice.realms(self.game.players().filter(|&realm| realm != reader));
        let placeless = self.game.place.is_none() && voice.rules.club.side_games.place != PlaceRule::None;
        let hint = if placeless {
            "-# It names no place. To add one, report it again with `/battle log` and `place`."
        } else {
            ""
        };
        let theirs = self
            .rival
            .as_ref()
            .map(|rival| format!("That differs from what {other} reported: {}.", self::account(voice, rival)));
        let text = [
            format!("⚔️ You reported: {account}."),
            theirs.unwrap_or_default(),
            format!("Once {other} confirms, {effect}"),
            wait,
            hint.into(),
        ];
        let score =
            (self.game.score.is_none()).then(|| button(heading, "Add the score", GamesAction::AddScore(serial)));
        Message::new(stack(text)).buttons(score.into_iter().chain([button(
            heading,
            "Take it back",
            GamesAction::TakeBack(serial, self.revision),
        )]))
    }

    pub fn for_judge(&self, public: Screens) -> Message {
        let (voice, heading) = (public.voice, public.heading);
        let other = voice.realms(self.game.players().filter(|&realm| realm != self.reporter));
        let answer = match &self.rival {
            Some(rival) => format!("reported: {}", account(voice, rival)),
            None if self.awaits == Awaits::Ruling => "has not agreed to it".into(),
            None => "has not answered".into(),
        };
        let text = format!(
            "⚖️ {} reported: {}. {other} {answer}.\nAsk the players, then rule here. Until then it does not count.",
            voice.realm(self.reporter),
            account(voice, &self.game)
        );
        let won = |side| format!("{} won", voice.game_side(&self.game, side));
        let rulings = [
            (won(0), Some(GameResult::Won)),
            (won(1), Some(GameResult::Lost)),
            ("A draw".into(), Some(GameResult::Drew)),
            ("Throw it out".into(), None),
        ];
        Message::new(text).buttons(
            rulings.map(|(label, it)| button(heading, &label, GamesAction::Rule(self.serial, self.revision, it))),
        )
    }
}

/// Why an organiser's command did not end the campaign. `is_theirs` is whether they can rule on any of the games.
pub fn end_waits(is_theirs: bool, played: bool) -> String {
    let next = match is_theirs {
        _ if played => "You played in one, so confirm it, or wait for a ruling or the deadline.",
        true => "Rule on them below, and then give the command again.",
        false => "I have asked for rulings. If you give the command again first, those games will not count.",
    };
    format!("The campaign has not ended, since some reported games are not confirmed. {next}")
}

pub fn recorded(voice: Voice, game: &Game) -> String {
    format!("✅ Game {}: **{}**. {}", game.number.0, voice.game_result(game), capitalise(&consequence(voice, game)))
}

pub fn new_game_button(heading: &Heading) -> Button {
    button(heading, "Log or challenge", GamesAction::NewGame).tone(Tone::Main)
}

/// This turn's side games, and the challenges that are on. `reader` can add to them.
pub fn list(public: Screens, agreed: &[Matchup], reader: Option<RealmId>) -> Message {
    let (voice, most) = (public.voice, public.voice.rules.club.side_games.each_turn);
    let played = &voice.view.games.this_turn;
    let games = played.iter().map(|game| format!("Game {}: {}", game.number.0, voice.game_result(game)));
    let games = games.chain(agreed.iter().map(|matchup| format!("To be played: {}", matchup.title(voice))));
    let own = reader.map(|realm| {
        let had = played.iter().filter(|game| game.counts_for.contains(&realm)).count();
        format!("You have had {had} of the {most} that count this turn. {}", worth(voice.rules))
    });
    let none = if played.is_empty() && agreed.is_empty() { "None yet this turn." } else { "" };
    let text = stack(["### Side games".into(), none.into(), bullets(games), own.unwrap_or_default()]);
    Message::new(text).buttons(reader.map(|_| new_game_button(public.heading)))
}

/// Follows the organiser's name. With no new result, the game is struck out.
pub fn corrected(voice: Voice, old: &Game, new: Option<&Game>) -> String {
    match new {
        Some(new) => format!("corrected game {}: **{}**.", old.number.0, voice.game_result(new)),
        None => format!("struck out game {}, in which {}.", old.number.0, voice.game_result(old)),
    }
}

/// What an organiser may type for the winner, to strike a game out.
pub const STRUCK_OUT: [&str; 3] = ["void", "none", "nobody"];
