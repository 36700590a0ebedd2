//! A club's counters and places, as a realm is shown them.

use super::{amount, figure, label, title};
use crate::engine::ids::{ForceId, TerritoryId};
use crate::engine::mechanics::own::{self, Board, Counter, CounterOn, Holder, Per, Thing};
use crate::present::Voice;
use crate::present::picture::scene::Badge;
use crate::present::text::{bullets, lines, stack};

/// The most territories that are listed with their counters.
const MOST_LISTED: usize = 40;

impl Voice<'_> {
    fn board(&self) -> Board<'_> {
        Board::seen(self.rules, self.view)
    }

    fn shown(&self, on: CounterOn) -> impl Iterator<Item = &Counter> {
        self.rules.own.counters.iter().filter(move |it| it.on == on && it.shown && !it.is_place)
    }

    /// "3 glory", or "scenario: Ambush". Nothing if it is hidden.
    fn reading(&self, counter: &Counter, holder: Holder) -> Option<String> {
        let value = own::reading(self.board(), counter, holder)?;
        Some(match &counter.table {
            Some(table) => format!("{}: {}", label(&counter.name), self.own_row(table, value).trim_end_matches('.')),
            None if counter.on == CounterOn::Realm || counter.on == CounterOn::Team => {
                amount(value, &label(&counter.name))
            }
            None => format!("{} {}", label(&counter.name), figure(value)),
        })
    }

    fn readings(&self, on: CounterOn, of: Thing) -> Vec<String> {
        self.shown(on).filter(|it| it.per.is_none()).filter_map(|it| self.reading(it, of.into())).collect()
    }

    /// ", strength 2", to follow a force's name.
    pub fn force_counters(&self, force: ForceId) -> String {
        self.readings(CounterOn::Force, force.into()).iter().map(|it| format!(", {it}")).collect()
    }

    /// A territory's places and counters, less those that are at 0.
    fn features(&self, at: TerritoryId) -> Vec<String> {
        let board = self.board();
        let mut features: Vec<_> =
            own::places_at(self.rules, self.view, at).into_iter().map(|it| label(&it.name)).collect();
        for counter in self.shown(CounterOn::Territory) {
            let value = |per| own::reading(board, counter, Holder { of: at.into(), per }).filter(|&value| value != 0);
            let sharers = match counter.per {
                None => {
                    features.extend(value(None).and_then(|_| self.reading(counter, at.into())));
                    continue;
                }
                Some(Per::Realm) => board.living().into_iter().map(Thing::Realm).collect(),
                Some(Per::Team) => board.teams(),
            };
            let mut shares: Vec<_> = sharers.into_iter().filter_map(|it| Some((-value(Some(it))?, it))).collect();
            shares.sort();
            let shares: Vec<_> =
                shares.into_iter().take(8).map(|(less, it)| format!("{} {}", self.thing(it), figure(-less))).collect();
            features.extend((!shares.is_empty()).then(|| format!("{}: {}", label(&counter.name), shares.join(", "))));
        }
        features
    }

    pub(in crate::present) fn badges(&self, at: TerritoryId) -> Vec<Badge> {
        let badge = |place: &Counter| Badge {
            name: place.name.replace('-', " "),
            symbol: place
                .symbol
                .clone()
                .unwrap_or_else(|| place.name.chars().take(1).flat_map(char::to_uppercase).collect()),
        };
        own::places_at(self.rules, self.view, at).into_iter().map(badge).collect()
    }

    /// The map's coin shows a territory's `worth`, or else the first counter that is a plain figure for each territory.
    pub(in crate::present) fn worth(&self, at: TerritoryId) -> Option<i32> {
        let plain = self.shown(CounterOn::Territory).filter(|it| it.per.is_none() && it.table.is_none());
        let counter =
            plain.min_by_key(|it| it.name != "worth").filter(|_| self.rules.map[at].terrain.is_habitable())?;
        own::reading(self.board(), counter, at.into()).filter(|&worth| worth != 0)?.try_into().ok()
    }

    /// "Bluewater's · factory · worth 2", for a menu.
    pub(super) fn about_territory(&self, at: TerritoryId) -> String {
        let owner = match self.view[at].owner {
            Some(owner) if self.is_reader(owner) => "Yours".into(),
            Some(owner) => self.whose(owner),
            None => "Free".into(),
        };
        [owner].into_iter().chain(self.features(at)).collect::<Vec<_>>().join(" · ")
    }

    /// The reader's counters, their team's and the campaign's, for a turn's card.
    pub fn own_status(&self) -> String {
        let own = self.view.realm.map(|realm| self.readings(CounterOn::Realm, realm.into())).unwrap_or_default();
        let team = self.view.realm.map(|realm| self.board().team(realm));
        let shared = team.map(|team| self.readings(CounterOn::Team, team)).unwrap_or_default();
        let (own, shared) =
            if let Some(Thing::Team(_)) = team { (own, shared) } else { ([own, shared].concat(), Vec::new()) };
        let points: i64 = self.view.own.bonuses.iter().map(|bonus| bonus.points).sum();
        let notes = self.view.own.bonuses.iter().filter_map(|bonus| bonus.note.as_ref());
        let campaign = self.readings(CounterOn::Campaign, Thing::Campaign);
        stack([
            if own.is_empty() { String::new() } else { format!("🧮 You have {}.", own.join(", ")) },
            team.filter(|_| !shared.is_empty())
                .map(|it| format!("🧮 {}: {}.", self.thing(it), shared.join(", ")))
                .unwrap_or_default(),
            lines(campaign.iter().map(|it| format!("📜 {}.", crate::present::text::capitalise(it)))),
            lines(notes.map(|note| format!("📜 For your next game: {}", self.pieces(note)))),
            if points == 0 {
                String::new()
            } else {
                format!("Your next game is at {} points.", super::signed_number(points))
            },
        ])
    }

    /// The territories that have places or counters: all of them if they are few, or else the reader's team's.
    pub fn own_territories(&self) -> String {
        let described = self.board().territories().map(|at| (at, self.features(at))).filter(|(_, it)| !it.is_empty());
        let mut described: Vec<_> = described.collect();
        if described.len() > MOST_LISTED {
            described.retain(|&(at, _)| self.view.friendly_land(at));
        }
        described.sort_by_key(|&(at, _)| !self.view.own_land(at));
        let all = bullets(
            described
                .iter()
                .take(MOST_LISTED)
                .map(|&(at, _)| format!("**{}:** {}", self.place(at), self.about_territory(at))),
        );
        if all.is_empty() { all } else { format!("### Territories of note\n{all}") }
    }

    /// Who leads for each award so far, as far as the reader knows.
    pub fn own_awards(&self) -> String {
        let award = |(name, term): &(String, _)| {
            let (realms, best) = own::leaders(self.board(), term);
            (!realms.is_empty()).then(|| format!("{}: {} ({})", title(name), self.realms(realms), figure(best)))
        };
        let all = bullets(self.rules.own.scoring.awards.iter().filter_map(award));
        if all.is_empty() { all } else { format!("### Awards, as far as you know\n{all}") }
    }
}
