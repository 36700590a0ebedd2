//! Army lists and forces' names. A list is shown as it was read before it is kept.

use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Refused, Reply, Upload, refuse, say};
use crate::campaign::stored::decode::digest;
use crate::engine::ids::{ForceId, RealmId};
use crate::engine::mechanics::Feature;
use crate::engine::roster::{self, Unit};
use crate::engine::turn::Input;
use crate::lists;
use crate::present::campaign::rosters::{self as words, RosterRefusal};

impl Campaign {
    pub fn own_force(&self, realm: RealmId, typed: &str) -> Result<ForceId, Refused> {
        self.viewer(Some(realm)).read(|reader| reader.force(typed))
    }

    fn has_rosters(&self) -> Result<(), Refused> {
        match self.rules.mechanics.provides(Feature::Rosters) {
            true => Ok(()),
            false => refuse(RosterRefusal::NoLists),
        }
    }

    pub fn show_rosters(&self, realm: RealmId, force: Option<&str>) -> Answer {
        self.has_rosters()?;
        let named = force.map(|typed| self.own_force(realm, typed)).transpose()?;
        let viewer = self.viewer(Some(realm));
        let shown: Vec<_> = viewer
            .view
            .forces
            .iter()
            .filter(|own| named.map_or(own.force.id.is_banner(), |id| id == own.force.id))
            .collect();
        Ok(words::rosters(viewer.screens(), &shown).into())
    }

    /// With neither text nor a file, it opens the present list to edit.
    pub fn read_roster(&mut self, realm: RealmId, force: ForceId, text: Option<&str>, file: Option<&Upload>) -> Answer {
        self.has_rosters()?;
        let viewer = self.viewer(Some(realm));
        let own = viewer.view.force(force).ok_or_else(|| Refused::from(RosterRefusal::ForceGone))?;
        let read = match (file, text) {
            (Some(file), _) => lists::read(&file.bytes),
            (None, Some(text)) => lists::read_text(text),
            (None, None) => return Ok(Reply::Form(words::form(viewer.screens(), own))),
        };
        let lists::List { units, notes } = read.map_err(RosterRefusal::Unreadable)?;
        let faults = roster::faults(&self.rules, &viewer.view, force, &units);
        if !faults.is_empty() {
            return refuse(RosterRefusal::Illegal(faults));
        }
        let preview = words::preview(viewer.screens(), force, &units, &notes, digest(&units));
        let lists = &mut self.setup.seats[realm.index()].lists;
        lists.retain(|(other, _)| *other != force && self.state.world.forces.contains_key(other));
        lists.push((force, units));
        Ok(preview.into())
    }

    /// `shown` tells the list that was shown from any that was read since. Buttons of release 0.1 have its total there.
    pub fn keep_roster(&mut self, realm: RealmId, force: ForceId, shown: u32) -> Answer {
        let was_shown = |(same, units): &mut (ForceId, Vec<Unit>)| {
            *same == force && [digest(units), roster::total(&*units)].contains(&shown)
        };
        let kept = self.setup.seats[realm.index()].lists.extract_if(.., was_shown).next();
        let (_, units) = kept.ok_or(RosterRefusal::Stale)?;
        self.set_roster(realm, force, units)
    }

    pub fn set_roster(&mut self, realm: RealmId, force: ForceId, units: Vec<Unit>) -> Answer {
        let faults = roster::faults(&self.rules, &self.viewer(Some(realm)).view, force, &units);
        if !faults.is_empty() {
            return refuse(RosterRefusal::WouldBeIllegal(faults));
        }
        self.apply([Input::Roster(force, units)])?;
        say(words::saved(self.viewer(Some(realm)).voice(), force))
    }

    pub fn rename(&mut self, realm: RealmId, force: ForceId, name: String) -> Answer {
        self.apply([Input::Name(force, name)])?;
        say(words::renamed(self.viewer(Some(realm)).voice(), force))
    }
}
