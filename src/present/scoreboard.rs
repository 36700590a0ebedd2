//! The standings of a campaign with teams, side games or awards.

use std::cmp::Reverse;

use super::Voice;
use super::campaign::teams::square;
use super::text::{count, escape, lines, number, stack};
use crate::engine::games::TieBreak;
use crate::engine::ids::{RealmId, TeamId};

impl Voice<'_> {
    /// A realm's score. Where its land is secret, the part that comes from games and awards.
    fn known_score(&self, realm: RealmId) -> u32 {
        let (results, league) = (self.view.games.of(realm), self.view.club.board.score(self.rules, realm));
        let from_games = league.saturating_add(results.worth(self.rules)).saturating_add_signed(results.awards);
        self.view.realms[realm.index()].score.unwrap_or(from_games)
    }

    fn team_awards(&self, team: TeamId) -> i32 {
        self.view.games.team_awards.get(&team).copied().unwrap_or(0)
    }

    fn known_team_score(&self, team: TeamId) -> u32 {
        let standing = &self.view.teams[team.index()];
        let of_members = standing.members.iter().map(|&realm| self.known_score(realm)).fold(0, u32::saturating_add);
        standing.score.unwrap_or(of_members.saturating_add_signed(self.team_awards(team)))
    }

    /// The realms, best first, with the club's tie-break.
    pub fn ranking(&self) -> Vec<RealmId> {
        let mut realms: Vec<_> = self.view.realm_ids().collect();
        realms.sort_by_key(|&realm| {
            let tie_break = self.view.games.tie_break(self.rules, &[realm]);
            let has_won = self.view.victory.as_ref().is_some_and(|victory| victory.winners.contains(&realm));
            (self.view.realms[realm.index()].out, Reverse((self.known_score(realm), tie_break, has_won)))
        });
        realms
    }

    /// The teams that have any realms, best first.
    pub fn team_ranking(&self) -> Vec<TeamId> {
        let members = |team: TeamId| &self.view.teams[team.index()].members;
        let mut teams: Vec<_> =
            (0..self.view.teams.len() as u8).map(TeamId).filter(|&it| !members(it).is_empty()).collect();
        teams.sort_by_key(|&team| {
            let out = members(team).iter().all(|realm| self.view.realms[realm.index()].out);
            let has_won = self.view.victory.iter().flat_map(|it| &it.winners).any(|it| members(team).contains(it));
            (out, Reverse((self.known_team_score(team), self.view.games.tie_break(self.rules, members(team)), has_won)))
        });
        teams
    }

    /// ", Orks", to follow a realm's name.
    pub fn faction(&self, realm: RealmId) -> String {
        let faction = self.view.realms.get(realm.index()).and_then(|standing| standing.faction.as_deref());
        faction.map(|faction| format!(", {}", escape(faction))).unwrap_or_default()
    }

    fn scoreboard_line(&self, realm: RealmId) -> String {
        let (standing, results) = (&self.view.realms[realm.index()], self.view.games.of(realm));
        let (name, form) = (format!("{}{}", self.flag(realm), self.faction(realm)), results.form());
        if standing.out {
            return format!("{name}: fallen");
        }
        // Where games score, a player's record has those that they played for others too.
        let league = self.view.club.board.records.get(&realm).filter(|_| self.rules.club.league);
        let (won, played) = league.map_or((form.won, form.played()), |record| {
            (record.won + results.unscheduled.won, record.played + results.unscheduled.played())
        });
        let tie_break = self.view.games.tie_break(self.rules, &[realm]);
        let parts = [
            standing.lands.filter(|&lands| lands > 0).map(|lands| count(lands, "territory")),
            (played > 0).then(|| format!("won {won} of {played}")),
            (results.awards != 0).then(|| format!("awards {:+}", results.awards)),
            match self.rules.club.tie_break {
                TieBreak::Scored if results.scored > 0 => Some(format!("scored {}", number(results.scored))),
                TieBreak::Difference if results.scored > 0 => Some(format!("difference {tie_break:+}")),
                _ => None,
            },
        ];
        // The count of territories goes without saying while it is the whole score.
        let is_all_land =
            parts[1..].iter().all(Option::is_none) && standing.lands == standing.score.map(|it| it as usize);
        let parts = parts.into_iter().flatten().filter(|_| !is_all_land).collect::<Vec<_>>().join(", ");
        let parts = if parts.is_empty() { parts } else { format!(" ({parts})") };
        format!("{name}: **{}**{parts}", self.known_score(realm))
    }

    /// Whether the campaign has teams, side games, awards or a tie-break.
    pub fn has_scoreboard(&self) -> bool {
        let (view, club) = (self.view, &self.rules.club);
        let has_extras = view.games.results.values().any(|it| it.awards != 0 || it.worth(self.rules) > 0);
        !view.teams.is_empty() || club.side_games.are_on() || has_extras || club.tie_break != TieBreak::None
    }

    /// `remark` adds to a realm's line.
    pub fn scoreboard(&self, remark: impl Fn(RealmId) -> String) -> String {
        let view = self.view;
        let of_team = |team: Option<TeamId>| {
            let members = self.ranking().into_iter().filter(|&realm| view.team_of(realm) == team);
            lines(members.map(|realm| format!("{}{}", self.scoreboard_line(realm), remark(realm))))
        };
        let team = |team: TeamId| {
            let awards = Some(self.team_awards(team)).filter(|&sum| sum != 0).map(|sum| format!(" (awards {sum:+})"));
            let (square, score) = (square(view.teams[team.index()].colour), self.known_team_score(team));
            stack([
                format!("{square} __**{}: {score}**__{}", self.team(team), awards.unwrap_or_default()),
                of_team(Some(team)),
            ])
        };
        let secret = view.realms.iter().any(|realm| realm.score.is_none());
        let secret = if secret { "-# Land counts too, but is secret until the end." } else { "" };
        stack(self.team_ranking().into_iter().map(team).chain([of_team(None), secret.into()]))
    }

    /// "Games this turn are 750 points", where games grow, and whatever story events have laid on them.
    pub fn this_turns_games(&self) -> String {
        let size = number(self.rules.game_size(self.view.turn));
        let size = (!self.rules.sizes.is_empty()).then(|| format!("Games this turn are **{size}** points."));
        stack([size.unwrap_or_default(), self.specials()])
    }
}
