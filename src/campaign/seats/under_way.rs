//! A lobby that takes up a campaign from a spreadsheet: the sheet to fill in, the preview, players' own forces, the
//! start, and the sheet that comes out at the end.

use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::names::tidy_realm_name;
use crate::campaign::finder::{Audience, Found};
use crate::campaign::history::rehearsal;
use crate::campaign::request::{Answer, Caller, Command, Refused, Reply, Response, Upload, refuse, say};
use crate::campaign::stored::decode::decode;
use crate::campaign::stored::setup::Seat;
use crate::campaign::{Campaign, Service};
use crate::engine::dice::Secret;
use crate::engine::ids::{RealmId, TeamId};
use crate::engine::map::Map;
use crate::engine::names;
use crate::engine::rulebook::{Fog, Rules};
use crate::engine::ruler::Temper;
use crate::engine::state::{Phase, State};
use crate::engine::teams::{Entrant, Profile};
use crate::engine::under_way::Position;
use crate::engine::view::View;
use crate::present::Voice;
use crate::present::campaign::under_way::{self as words, Preview, SheetAction, SheetRefusal};
use crate::present::campaign::under_way_sheet as sheet;
use crate::present::control::CampaignId;
use crate::present::message::UserId;
use crate::spreadsheet::{self, ForceRow, Spreadsheet};
use crate::store::Status;

/// Of one realm.
const MOST_FORCES: usize = 100;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub enum SheetCommand {
    /// In a lobby the sheet to fill in, and after the end the campaign's own.
    HandOut,
    Read(Upload),
}

/// Whether a file for `/campaign import` is a spreadsheet, rather than an export.
pub fn is_meant_as_spreadsheet(file: &Upload) -> bool {
    let ending = file.name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let is_json = file.bytes.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'{');
    !is_json
        && (["csv", "tsv", "xlsx", "xls", "ods"].contains(&ending.as_str()) || spreadsheet::is_spreadsheet(&file.bytes))
}

impl Service {
    pub(in crate::campaign) async fn import_spreadsheet(&self, caller: &Caller, file: Upload) -> Result<Response> {
        match self.find(caller, Audience::Newcomer).await? {
            Found::None => Ok(refuse(SheetRefusal::NoLobby).into()),
            _ => self.route(caller, Command::Spreadsheet(SheetCommand::Read(file))).await,
        }
    }

    /// A finished campaign as a sheet, with its owners after each turn.
    pub(in crate::campaign) async fn final_sheet(self: &Arc<Self>, id: CampaignId) -> Result<Option<Vec<u8>>> {
        let mut openings = self.store.steps_since(id.0, 0).await?;
        openings.retain(|step| step.state.is_some());
        openings.dedup_by_key(|step| step.turn);
        let write = move |campaign: &mut Campaign| {
            let owners = |state: &State| Vec::from_iter(state.world.lands.iter().map(|land| land.owner));
            let states = openings.iter().filter_map(|step| decode::<State>(&step.state.as_ref()?.text().ok()?).ok());
            let mut history: Vec<_> = states.filter(|it| it.turn > 1).map(|it| (it.turn - 1, owners(&it))).collect();
            history.push((campaign.state.turn, owners(&campaign.state)));
            let views: Vec<_> =
                campaign.state.world.realm_ids().map(|realm| campaign.viewer(Some(realm)).view).collect();
            Ok((campaign.phase() == Phase::Over).then(|| sheet::finished(&campaign.rules, &views, &history)))
        };
        Ok(self.transact(id, write).await?.ok().flatten().map(String::into_bytes))
    }
}

impl Campaign {
    pub(in crate::campaign) fn spreadsheet(&mut self, user: UserId, command: SheetCommand) -> Answer {
        match command {
            SheetCommand::HandOut if self.setup.status == Status::Over && self.phase() == Phase::Over => {
                Ok(words::final_sheet(self.id).into())
            }
            _ if self.setup.status != Status::Lobby => refuse(SheetRefusal::NoLobby),
            SheetCommand::HandOut => {
                let (realms, is_generated) = (self.likely_realms(), !self.has_own_map());
                let seats: Vec<_> = self.setup.seats.iter().map(|seat| seat.name.as_str()).collect();
                let blank = sheet::blank(&self.rules, &self.starting_map(realms)?, &seats);
                Ok(words::blank_sheet(blank, is_generated.then_some(realms)).into())
            }
            SheetCommand::Read(file) => {
                let read = spreadsheet::read(&file.bytes).map_err(|faults| words::faults(&file.name, &faults))?;
                match (self.organiser(user), self.setup.realm_of(user)) {
                    (Err(_), Some(realm)) if self.setup.spreadsheet.is_some() => {
                        let own = |force: &ForceRow| names::same(&force.realm, &self.setup.seat(realm).name);
                        self.enter_forces(realm, read.forces.into_iter().filter(own).collect())
                    }
                    (organiser, _) => organiser.and_then(|()| self.take_up(user, &file.name, read)),
                }
            }
        }
    }

    pub(in crate::campaign) fn press_on_sheet(
        &mut self,
        user: UserId,
        action: SheetAction,
        typed: Option<&str>,
    ) -> Answer {
        self.in_lobby()?;
        self.setup.spreadsheet.as_ref().ok_or(SheetRefusal::Dropped)?;
        if action == SheetAction::Drop {
            self.organiser(user)?;
            self.setup.spreadsheet = None;
            self.setup.seats.iter_mut().for_each(|seat| seat.forces.clear());
            self.proclaim(user, words::DROPPED);
            return say(words::YOU_DROPPED);
        }
        let realm = self.setup.realm_of(user).ok_or(SheetRefusal::JoinFirst)?;
        let seat = self.setup.seat(realm);
        let Some(typed) = typed else { return Ok(Reply::Form(words::forces_form(&self.heading(), &seat.forces))) };
        let read =
            spreadsheet::forces_from_lines(typed, &seat.name).map_err(|faults| words::faulty_forces(&faults).into());
        read.and_then(|rows| self.enter_forces(realm, rows))
            .map_err(|Refused(why)| words::with_copy(&why, typed).into())
    }

    fn enter_forces(&mut self, realm: RealmId, rows: Vec<ForceRow>) -> Answer {
        let read = self.setup.spreadsheet.clone().ok_or(SheetRefusal::Dropped)?;
        if !(1..=MOST_FORCES).contains(&rows.len()) {
            return refuse(SheetRefusal::ForceCount(MOST_FORCES));
        }
        let map = self.map_under(&read)?;
        ForceRow::lay(&rows, &self.rules, &map, realm).map_err(|faults| words::faulty_forces(&faults))?;
        let reply = words::forces_entered(&rows);
        self.setup.seats[realm.index()].forces = rows;
        let entered = self.setup.seats().filter(|(_, seat)| !seat.forces.is_empty()).map(|it| self.realm_name(it.0));
        self.notice_in("forces", words::have_entered(entered.collect()));
        say(reply)
    }

    /// The map that a sheet is laid on. The sheet's owners stand in for any starts, so that no rule of spacing applies.
    fn map_under(&mut self, read: &Spreadsheet) -> Result<Map, Refused> {
        let (drawn, realms) = (self.rules.map.clone(), read.realms.len());
        let capitals = read.realms.iter().filter_map(|realm| Some((realm.capital.as_ref()?, Some(&realm.name))));
        let owners = capitals.chain(read.lands.iter().map(|land| (&land.territory, land.owner.as_ref())));
        let owners: std::collections::BTreeMap<_, _> =
            owners.filter_map(|(at, it)| Some((names::fold(at), it?))).collect();
        for territory in &mut self.rules.map.territories {
            territory.owner = owners.get(&names::fold(&territory.name)).map(|&owner| owner.clone());
        }
        self.rules.map.starts.clear();
        let owned = self.starting_map(realms);
        self.rules.map = drawn;
        owned.or_else(|_| self.starting_map(realms))
    }

    /// The lobby's realms that the sheet has, and then the sheet's others.
    fn realms_of(&self, read: &Spreadsheet) -> Result<Vec<String>, Refused> {
        let listed = |name: &str| read.realms.iter().any(|realm| names::same(&realm.name, name));
        let mut realms: Vec<_> =
            self.setup.seats.iter().map(|it| it.name.clone()).filter(|name| listed(name)).collect();
        for realm in &read.realms {
            if realms.iter().all(|name| !names::same(name, &realm.name)) {
                realms.push(tidy_realm_name(&realm.name).map_err(|Refused(why)| words::at_row(&realm.at, &why))?);
            }
        }
        let allowed = self.rules.book.players();
        if !allowed.contains(&realms.len()) {
            return refuse(SheetRefusal::RealmCount { realms: realms.len(), allowed });
        }
        Ok(realms)
    }

    /// The rules, with the map settled, and the position on it. The realms are in the order of `realms`.
    fn lay_out(&mut self, file: &str, read: &Spreadsheet, realms: &[String]) -> Result<(Rules, Position), Refused> {
        let mut map = self.map_under(read)?;
        let position = read.lay(&self.rules, &map, realms).map_err(|faults| words::faults(file, &faults))?;
        if let Some(last) =
            self.setup.variant.last_turn.filter(|&last| last < position.turn && self.setup.timetable.ends.is_none())
        {
            return refuse(SheetRefusal::PastTheEnd { turn: position.turn, last });
        }
        position.settle(&mut map);
        Ok((Rules { map, ..self.rules.clone() }, position))
    }

    pub(in crate::campaign) fn team_in(&self, read: &Spreadsheet, realm: &str) -> Option<TeamId> {
        let typed = read.realms.iter().find(|row| names::same(&row.name, realm))?.team.as_ref()?;
        names::find(typed, self.rules.teams.iter().zip((0..).map(TeamId))).ok()
    }

    /// Nothing is begun until the organiser has seen the preview.
    fn take_up(&mut self, user: UserId, file: &str, mut read: Spreadsheet) -> Answer {
        let mut teams: Vec<&str> = Vec::new();
        for team in read.realms.iter().filter_map(|realm| realm.team.as_deref()) {
            teams.extend((!teams.iter().any(|known| names::same(known, team))).then_some(team));
        }
        if self.rules.teams.is_empty() && !teams.is_empty() {
            self.change(user, "teams", &teams.join(", "))?;
        }
        let realms = self.realms_of(&read)?;
        let (mut rules, position) = self.lay_out(file, &read, &realms)?;
        let entrant = |name: &String| Entrant {
            name: name.clone(),
            profile: Profile { team: self.team_in(&read, name), ..Profile::default() },
        };
        let entrants: Vec<_> = realms.iter().map(entrant).collect();
        // Other dice than the campaign's, so that the preview foretells nothing.
        let state = position.open(&rules, &entrants, &Secret::from_seed(0)).state;
        if !rehearsal::goes_on(&rules, &state) {
            return refuse(SheetRefusal::Unplayable);
        }
        rules.fog = Fog::Scouted;
        let (view, heading) = (View::of(&rules, &state, None), self.heading());
        let seat = |name: &String| self.setup.seats.iter().find(|seat| names::same(&seat.name, name));
        let preview = Preview {
            position: &position,
            unjoined: realms.iter().filter(|name| seat(name).is_none()).cloned().collect(),
            strangers: self.strangers(&read),
            ignored: std::mem::take(&mut read.ignored),
        };
        let (reply, notice) =
            (preview.message(&heading, Voice::new(&rules, &view)), preview.notice(&heading, &rules, user));
        self.announce(notice.under(&heading.label()));
        for realm in (0..self.setup.seats.len()).map(|index| RealmId(index as _)) {
            if let Some(team) = self.team_in(&read, &self.setup.seat(realm).name) {
                let seat = &mut self.setup.seats[realm.index()];
                (seat.profile.team, seat.chose_team) = (Some(team), false);
            }
        }
        self.setup.spreadsheet = Some(read);
        self.show(reply, rules.map)
    }

    /// The lobby's realms that the sheet lacks.
    fn strangers(&self, read: &Spreadsheet) -> Vec<String> {
        let names = self.setup.seats.iter().map(|seat| seat.name.clone());
        names.filter(|name| read.realms.iter().all(|realm| !names::same(&realm.name, name))).collect()
    }

    /// Seats the sheet's realms, with the computer for any that nobody has joined as, and puts its map in force.
    pub(super) fn seat_spreadsheet(&mut self) -> Result<Option<Position>, Refused> {
        let Some(read) = self.setup.spreadsheet.as_mut().map(std::mem::take) else { return Ok(None) };
        let strangers = self.strangers(&read);
        if !strangers.is_empty() {
            return refuse(SheetRefusal::Strangers(strangers));
        }
        let realms = self.realms_of(&read)?;
        for name in &realms[self.setup.seats.len()..] {
            let name = self.setup.free_name(name, None)?;
            self.add_seat(Seat { name, computer: Some(Temper::Moderate), ..Seat::default() })?;
        }
        let (rules, mut position) = self.lay_out(words::THE_SHEET, &read, &realms)?;
        for (realm, name) in (0..).map(RealmId).zip(&realms) {
            let team = self.team_in(&read, name);
            let seat = &mut self.setup.seats[realm.index()];
            // A team that was chosen since the sheet was read stands.
            seat.profile.team = team.filter(|_| !seat.chose_team).or(seat.profile.team);
            let own = std::mem::take(&mut seat.forces);
            // Which of them no longer fits is for their player alone to learn.
            let armies = ForceRow::lay(&own, &rules, &rules.map, realm)
                .map_err(|_| SheetRefusal::ForcesOutdated(name.clone()))?;
            position.armies.retain(|army| army.realm != realm || armies.is_empty());
            position.armies.extend(armies);
        }
        self.rules = rules;
        Ok(Some(position))
    }
}
