//! The gazette: a turn's public events, ranked and phrased as a story.

mod angles;
mod annals;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use self::angles::{Angle, Ground};
pub use self::annals::{Annals, Game, Occasion, Settled};
use self::annals::{leader, rank, scores, team_scores};
use super::Voice;
use super::phrases::{Fillings, in_words};
use super::text::{capitalise, count, escape, list};
use crate::engine::battle::Margin;
use crate::engine::club::ClubFact;
use crate::engine::events::Fact;
use crate::engine::ids::{RealmId, TerritoryId};

/// More claims of empty land than this are left to the map.
const MOST_CLAIMS: usize = 3;
/// What a kind of story loses for having led the last gazette.
const STALENESS: u32 = 15;
/// The weight of a leader's overthrow.
const NEW_LEADER: u32 = 50;

/// One turn's story.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edition {
    pub headline: String,
    /// How much of a story it is, to compare it with other turns'.
    pub weight: u32,
    /// The story that the headline is about.
    pub lead: Option<Item>,
    /// Every other game, and then the land that changed hands without one.
    pub items: Vec<Item>,
    /// The places that each realm has risen in the standings or, below zero, fallen.
    pub climbs: BTreeMap<RealmId, i64>,
    /// How the race stands.
    pub outlook: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item {
    pub text: String,
    /// Those that it is about.
    pub realms: Vec<RealmId>,
    pub is_game: bool,
}

impl Item {
    pub fn new(text: String, realms: Vec<RealmId>) -> Self {
        Self { text, realms, is_game: false }
    }
}

/// Whether the pairings and the gazette tell of a public event in their own way, so that it needs no line of its own.
pub fn is_told_by_the_gazette(fact: &Fact) -> bool {
    use ClubFact::{AwaitsMeeting, AwaitsRuling, AwaitsTable, Forfeited, Postponed};
    matches!(
        fact,
        Fact::BattleDecided { .. }
            | Fact::Won(_)
            | Fact::Club(
                Postponed { .. } | AwaitsRuling { .. } | AwaitsTable { .. } | AwaitsMeeting { .. } | Forfeited { .. }
            )
    )
}

/// Something that could lead the gazette.
struct Story {
    /// The best first.
    angles: Vec<Angle>,
    fillings: Fillings,
    /// What happened, with no remark on it.
    item: Item,
}

/// Writes one edition. No phrase takes the same form twice running.
struct Writer<'a> {
    public: Voice<'a>,
    turn: u32,
    used: BTreeMap<String, u32>,
}

impl Annals {
    /// Tells the turn that has just ended, and starts on the next. `owners` are as the last gazette had them, or empty
    /// where they are secret.
    pub fn publish(&mut self, public: Voice, turn: u32, owners: &[Option<RealmId>]) -> Edition {
        let mut writer = Writer { public, turn, used: BTreeMap::new() };
        let changes = public.rules.map.ids().zip(owners).filter(|&(at, &was)| public.view[at].owner != was);
        let mut taken: BTreeMap<_, _> =
            changes.filter_map(|(at, &was)| Some((at, (public.view[at].owner?, was)))).collect();
        let mut edition = Edition::default();

        let mut games = std::mem::take(&mut self.games);
        games.sort_by_key(|game| (game.settled, game.id));
        self.note_capitals(public, owners);
        let grounds: Vec<_> = games.iter().map(|game| ground(game, owners, &taken)).collect();
        let fought_for = || games.iter().zip(&grounds).filter(|(_, ground)| **ground == Ground::Taken);
        taken.retain(|&at, _| fought_for().all(|(game, _)| game.at != Some(at)));
        let (mut stories, mut idle) = (Vec::new(), 0);
        for (game, &ground) in games.iter().zip(&grounds) {
            // Nobody played it, and it moved no border.
            if game.settled == Settled::ByTheFinale && ground != Ground::Taken {
                idle += 1;
                continue;
            }
            let mut story = writer.game(game, ground, self.angles(public, game, ground, turn));
            story.item.text += &writer.spoils(game, &mut taken);
            stories.push(story);
            self.count(game, turn);
        }
        stories.extend(writer.land(self, &taken, games.is_empty()));
        let (race_before, before) = (self.race().to_vec(), std::mem::replace(&mut self.scores, scores(public)));
        self.team_scores = team_scores(public);
        // Under blind fog the teams' scores are not known, and their realms' own say nothing of the race.
        let standings = if public.view.teams.is_empty() { self.scores.clone() } else { self.team_scores.clone() };
        let mut race = writer.race(&race_before, &standings);
        // A new leader's own win tells of it best.
        let won = |game: &Game| game.settled == Settled::OnTheTable && game.verdict.winner() == self.leader();
        if let Some(index) = games.iter().position(won).filter(|_| public.view.teams.is_empty())
            && let Some(change) =
                race.take_if(|race| race.angles[0].weight >= stories[index].angles[0].weight.max(NEW_LEADER))
        {
            stories[index].angles.extend(change.angles);
            stories[index].angles.sort_by_key(|angle| Reverse(angle.weight));
        }
        let endings = writer.endings(&self.fallen);

        let appeal = |story: &Story| {
            story.angles.first().map_or(0, |best| match best.kind == self.last_lead {
                true => best.weight.saturating_sub(STALENESS).max(1),
                false => best.weight,
            })
        };
        let race_at = race.as_ref().map(|_| stories.len());
        stories.extend(race.into_iter().chain(endings));
        if stories.is_empty() {
            stories.push(Story::alone(Angle::new("quiet", 1), Vec::new()));
        }
        let best = (0..stories.len()).max_by_key(|&index| (appeal(&stories[index]), Reverse(index)));
        let mut outlook = Vec::new();
        for (index, story) in stories.iter().enumerate() {
            if let Some(angle) = story.angles.first().filter(|_| Some(index) == best) {
                edition.headline = capitalise(&writer.say(angle.kind, "headline", &[&angle.fillings, &story.fillings]));
                (edition.weight, self.last_lead) = (angle.weight, angle.kind.into());
                edition.lead = Some(writer.remarked(story, 2)).filter(|lead| !lead.text.is_empty());
            } else if Some(index) == race_at {
                // The outlook says who leads, so only an overthrow needs more.
                outlook.extend((story.angles[0].weight >= NEW_LEADER).then(|| writer.remarked(story, 1).text));
            } else {
                edition.items.extend(Some(writer.remarked(story, 1)).filter(|item| !item.text.is_empty()));
            }
        }
        if idle > 0 {
            let text = format!("The finale also ended {} in which no land changed hands.", count(idle, "other battle"));
            edition.items.push(Item::new(text, Vec::new()));
        }
        outlook.extend(writer.outlook(&standings));
        edition.outlook = outlook.join(" ");
        // Where all were level, nobody has fallen by being left behind.
        if before.first().map(|best| best.1) != before.last().map(|worst| worst.1) {
            let now = &self.scores;
            let climb = |realm| Some((realm, i64::from(rank(&before, realm)?) - i64::from(rank(now, realm)?)));
            edition.climbs = now.iter().filter_map(|&(realm, _)| climb(realm)).filter(|it| it.1 != 0).collect();
        }
        self.capitals.retain(|realm, _| !self.fallen.contains(realm));
        (self.fallen, self.betrayals) = (Vec::new(), Vec::new());
        edition
    }
}

impl Edition {
    /// " ▲2", for a realm's line in the standings.
    pub fn climb(&self, realm: RealmId) -> String {
        let mark = |&places: &i64| format!(" {}{}", if places > 0 { '▲' } else { '▼' }, places.abs());
        self.climbs.get(&realm).map(mark).unwrap_or_default()
    }
}

/// Each territory that changed hands, with its owner now and before.
type Taken = BTreeMap<TerritoryId, (RealmId, Option<RealmId>)>;

fn ground(game: &Game, owners: &[Option<RealmId>], taken: &Taken) -> Ground {
    let is_for_it = matches!(game.occasion, Occasion::Battle | Occasion::SideGame);
    let Some((at, winner)) = game.at.zip(game.verdict.winner()).filter(|_| is_for_it) else {
        return Ground::Other;
    };
    match taken.get(&at) {
        Some(&(now, was)) if now == winner && was.is_none_or(|was| game.sides.contains(&was)) => Ground::Taken,
        None if game.occasion == Occasion::Battle && owners.get(at.index()) == Some(&Some(winner)) => Ground::Held,
        _ => Ground::Other,
    }
}

impl Story {
    /// One that its angle's remark tells.
    fn alone(angle: Angle, realms: Vec<RealmId>) -> Self {
        Self { angles: vec![angle], fillings: Vec::new(), item: Item::new(String::new(), realms) }
    }
}

impl Writer<'_> {
    fn say(&mut self, table: &str, key: &str, fillings: &[&Fillings]) -> String {
        let key = format!("{table}.{key}");
        let used = self.used.entry(key.clone()).or_default();
        *used += 1;
        let fillings: Vec<_> = fillings.iter().flat_map(|fillings| fillings.iter().cloned()).collect();
        self.public.phrase(&key, self.turn + *used, &fillings)
    }

    /// A story's line, and the remarks of its best angles.
    fn remarked(&mut self, story: &Story, most: usize) -> Item {
        let remarks = story.angles.iter().map(|it| self.say(it.kind, "remark", &[&it.fillings, &story.fillings]));
        let remarks = remarks.filter(|remark| !remark.is_empty()).take(most);
        let sentences: Vec<_> = [story.item.text.clone()].into_iter().chain(remarks).collect();
        Item { text: sentences.join(" ").trim().into(), ..story.item.clone() }
    }

    fn name(&self, game: &Game, side: RealmId) -> String {
        match game.visitor.as_deref().filter(|_| side == RealmId::NEUTRAL) {
            Some("") => "a guest".into(),
            Some(name) => escape(name),
            None => self.public.side(side),
        }
    }

    /// A realm in the race for first place, or its team.
    fn contender(&self, realm: RealmId) -> String {
        let team = self.public.view.realms.get(realm.index()).and_then(|standing| standing.team);
        team.map_or_else(|| self.public.realm(realm), |team| self.public.team(team))
    }

    /// "Redmarch (with Bluewater)", "the natives (played by Bluewater)".
    fn side(&self, game: &Game, side: RealmId) -> String {
        let guests = game.players.iter().filter(|&(&realm, &on)| on == side && realm != side);
        let (name, guests) = (self.name(game, side), self.public.realms(guests.map(|(&realm, _)| realm)));
        match game.players.get(&side) == Some(&side) {
            _ if guests.is_empty() || game.settled != Settled::OnTheTable => name,
            true => format!("{name} (with {guests})"),
            false => format!("{name} (played by {guests})"),
        }
    }

    fn game(&mut self, game: &Game, ground: Ground, angles: Vec<Angle>) -> Story {
        let public = self.public;
        let winners = game.verdict.winner().map_or_else(|| game.sides.clone(), |winner| vec![winner]);
        let named = |name: &dyn Fn(RealmId) -> String| -> Fillings {
            let [winners, losers] = [winners.clone(), game.losers().collect()];
            [("winner", winners), ("loser", losers)]
                .map(|(key, it)| (key, list(it.into_iter().map(name), "and")))
                .into()
        };
        let mut fillings = named(&|side| self.name(game, side));
        fillings.push(("at", public.at(game.at)));
        fillings
            .extend(game.at.into_iter().flat_map(|at| [("place", public.place(at)), ("name", public.place_name(at))]));
        let key = match (game.verdict.margin(), game.occasion, ground) {
            (None, ..) => "draw",
            (_, _, Ground::Held | Ground::Other) if game.settled == Settled::ByForfeit => "forfeit",
            _ if game.settled == Settled::ByForfeit => "yielded",
            (_, Occasion::Finale, _) => "finale",
            (_, Occasion::Raid, _) => "raid",
            (_, _, Ground::Taken) => "took",
            (Some(Margin::Massacre), ..) => "massacre",
            (_, _, Ground::Held) => "held",
            _ => "won",
        };
        let with_guests = named(&|side| self.side(game, side));
        let line = capitalise(&self.say("game", key, &[&with_guests, &fillings]));
        let line =
            game.score.map_or_else(|| line.clone(), |score| format!("{} ({score}).", line.trim_end_matches('.')));
        let text = match game.settled {
            Settled::ByDice => format!("🎲 {line}"),
            Settled::ByForfeit => format!("🏳️ {line}"),
            Settled::ByTheFinale => format!("{line} The finale decided it."),
            Settled::OnTheTable => line,
        };
        Story { angles, fillings, item: Item { text, realms: game.realms(), is_game: true } }
    }

    /// " It came away with Oakhurst (L9).", for what a raid's winner has taken from those that it beat.
    fn spoils(&mut self, game: &Game, taken: &mut Taken) -> String {
        let is_spoil = |&at: &TerritoryId, &mut (now, was): &mut (RealmId, Option<RealmId>)| {
            let is_open = self.public.view[at].settlement.is_none();
            game.occasion == Occasion::Raid
                && is_open
                && game.verdict.winner() == Some(now)
                && game.losers().any(|it| was == Some(it))
        };
        let places = list(taken.extract_if(.., is_spoil).map(|(at, _)| self.public.place(at)), "and");
        let winner = self.public.realms(game.verdict.winner());
        match places.is_empty() {
            true => places,
            false => format!(" {}", self.say("game", "spoils", &[&vec![("winner", winner), ("place", places)]])),
        }
    }

    /// The land that changed hands with no game for it. A capital has a line of its own, and the rest share one. Many
    /// claims of empty land are left to the map, unless they are all the news that there is.
    fn land(&mut self, annals: &Annals, taken: &Taken, is_quiet: bool) -> Vec<Story> {
        let public = self.public;
        let about = |at, now, was| {
            vec![("winner", public.realm(now)), ("loser", public.realm(was)), ("name", public.place_name(at))]
        };
        let (mut stories, mut gains) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (&at, &(now, was)) in taken {
            match was.zip(annals.ruled_from(at)).filter(|&(was, seat_of)| seat_of == was || seat_of == now) {
                Some((was, seat_of)) => {
                    let text = format!("{} took {} from {}.", public.realm(now), public.place(at), public.realm(was));
                    let angles = vec![Angle::new(if seat_of == now { "capital-retaken" } else { "capital-taken" }, 75)];
                    stories.push(Story {
                        angles,
                        fillings: about(at, now, was),
                        item: Item::new(text, vec![now, was]),
                    });
                }
                None => gains.entry((was.is_none(), now, was)).or_default().push(at),
            }
        }
        let claimants: BTreeSet<_> = gains.keys().filter(|key| key.0).map(|key| key.1).collect();
        if taken.values().filter(|(_, was)| was.is_none()).count() > MOST_CLAIMS {
            gains.retain(|&(is_claim, ..), _| !is_claim);
        }
        let clause = |(&(_, now, was), places): (&(bool, RealmId, Option<RealmId>), &Vec<TerritoryId>)| {
            let (now, places) = (public.realm(now), list(places.iter().map(|&at| public.place(at)), "and"));
            was.map_or(format!("{now} claimed {places}"), |was| {
                format!("{now} took {places} from {}", public.realm(was))
            })
        };
        if let Some((&(_, now, was), places)) = gains.first_key_value() {
            let text = gains.iter().map(clause).collect::<Vec<_>>().join("; ");
            let text = format!("{}{text}.", if is_quiet { "" } else { "Elsewhere, " });
            let realms: BTreeSet<_> = gains.keys().flat_map(|&(_, now, was)| [Some(now), was]).flatten().collect();
            let angles = vec![if was.is_some() { Angle::new("conquest", 12) } else { Angle::new("land", 5) }];
            let fillings = about(places[0], now, was.unwrap_or(now));
            stories.push(Story { angles, fillings, item: Item::new(text, realms.into_iter().collect()) });
        } else if is_quiet && !claimants.is_empty() {
            let text = self.say("claims", "line", &[&vec![("winner", public.realms(claimants.iter().copied()))]]);
            let item = Item::new(text, claimants.into_iter().collect());
            stories.push(Story { angles: vec![Angle::new("claims", 4)], fillings: Vec::new(), item });
        }
        stories
    }

    /// A change of leader.
    fn race(&self, before: &[(RealmId, u32)], now: &[(RealmId, u32)]) -> Option<Story> {
        let (first, was) = (leader(now)?, leader(before));
        // A team is known by one of its realms, which changes when that one leaves it.
        let is_same = was.is_some_and(|was| self.contender(was) == self.contender(first));
        if before.is_empty() || is_same || self.public.view.victory.is_some() {
            return None;
        }
        let angle = match was {
            Some(was) => Angle::new("new-leader", NEW_LEADER).with("loser", self.contender(was)),
            None => Angle::new("first-leader", 25),
        };
        Some(Story::alone(angle.with("winner", self.contender(first)), [first].into_iter().chain(was).collect()))
    }

    /// These only give a headline, since the events have lines of their own. A game that felled a realm tells it better.
    fn endings(&self, fallen: &[RealmId]) -> Vec<Story> {
        let public = self.public;
        let fall =
            |&realm: &RealmId| Story::alone(Angle::new("collapse", 88).with("loser", public.realm(realm)), vec![realm]);
        let end = public.view.victory.as_ref().map(|victory| {
            let mut names: Vec<_> = victory.winners.iter().map(|&winner| self.contender(winner)).collect();
            names.dedup();
            let kind = match names.len() {
                0 => "no-champion",
                1 => "champion",
                _ => "champions",
            };
            let angle = Angle::new(kind, 200).with("winner", list(names, "and"));
            let item = Item::new(public.victory(victory), victory.winners.clone());
            Story { item, ..Story::alone(angle, Vec::new()) }
        });
        fallen.iter().map(fall).chain(end).collect()
    }

    /// "Three turns remain, and four points part the top three."
    fn outlook(&self, scores: &[(RealmId, u32)]) -> Option<String> {
        let Voice { rules, view, .. } = self.public;
        let left = rules.last_turn?.checked_sub(self.turn).filter(|&left| left > 0 && view.victory.is_none())?;
        let time = if left == 1 { "One turn remains".into() } else { format!("{} turns remain", in_words(left)) };
        let unit = if rules.club.league || rules.club.side_games.each_turn > 0 { "point" } else { rules.score_name() };
        let amount = |gap: u32| count(gap as usize, unit).replacen(&gap.to_string(), &in_words(gap), 1);
        let level = scores.iter().filter(|it| it.1 == scores[0].1).map(|it| it.0);
        let race = match *scores {
            [(_, first), (_, second), ..] if first == second && level.clone().count() > 3 => {
                ", and the race is wide open".into()
            }
            [(_, first), (_, second), ..] if first == second => {
                format!(", and {} are level at the top", list(level.map(|realm| self.contender(realm)), "and"))
            }
            [(_, first), _, (_, third), ..] if first - third <= 4 && first - third > 1 => {
                format!(", and {} part the top three", amount(first - third))
            }
            [(leader, first), (_, second), ..] => {
                format!(", and {} leads by {}", self.contender(leader), amount(first - second))
            }
            _ => String::new(),
        };
        Some(format!("{}{race}.", capitalise(&time)))
    }
}
