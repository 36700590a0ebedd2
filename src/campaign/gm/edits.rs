//! An organiser's changes to the world, and newcomers to a campaign under way.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Guest, Refused, Reply, refuse, say};
use crate::campaign::stored::setup::Seat;
use crate::campaign::teams::Wishes;
use crate::campaign::typed::{one_of, within};
use crate::engine::club::ClubInput;
use crate::engine::edit::Edit;
use crate::engine::ids::RealmId;
use crate::engine::names::fold;
use crate::engine::rulebook::Fog;
use crate::engine::turn::Input;
use crate::engine::view::Sight;
use crate::engine::world::Settlement;
use crate::present::campaign::edits::{EditDeed, EditNotice, EditRefusal};
use crate::present::campaign::letters::MADE_AN_EDIT;
use crate::present::message::UserId;

const LONGEST_REASON: usize = 300;

pub const SETTLEMENTS: [(&str, Option<Settlement>); 6] = [
    ("none", None),
    ("village", Some(Settlement::Village)),
    ("city", Some(Settlement::City)),
    ("fortress", Some(Settlement::Fortress)),
    ("castle", Some(Settlement::Castle)),
    ("settlement", Some(Settlement::Town)),
];

/// An edit, as typed.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub enum Change {
    Move { realm: String, force: String, to: String },
    Points { realm: String, force: String, points: i64 },
    Remove { realm: String, force: String },
    Raise { realm: String, at: String },
    Owner { territory: String, owner: String },
    Settlement { territory: String, kind: String },
    Purse { realm: String, amount: i64 },
}

impl Campaign {
    pub fn edit(&mut self, user: UserId, change: &Change, reason: &str) -> Answer {
        self.running()?;
        let reason = reason.split_whitespace().collect::<Vec<_>>().join(" ");
        if !(1..=LONGEST_REASON).contains(&reason.chars().count()) {
            return refuse(EditRefusal::BadReason(LONGEST_REASON));
        }
        let newly_trusted = self.setup.stake_of(user).is_none() && self.setup.all_seeing.insert(user);
        let tried = self.read_edit(user, change).and_then(|edit| {
            self.try_step(&Input::Edit(edit))?;
            Ok(edit)
        });
        let edit = match tried {
            // A refusal can reveal a secret, so this is committed, to record that the organiser has seen secrets.
            Err(Refused(why)) if newly_trusted => return Ok(Reply::Refused(why)),
            tried => tried?,
        };
        let deed = self.viewer(None).voice().edit_in_public(edit);
        let in_public = matches!(edit, Edit::Owner(..)) && self.rules.fog != Fog::Blind;
        let told = if self.is_ruling(user) && !in_public { MADE_AN_EDIT.into() } else { deed.clone() };
        self.proclaim(user, EditDeed::Edited { deed: told, reason });
        let money = |amount| self.viewer(None).voice().money(amount);
        let purse = match edit {
            Edit::Purse(realm, balance) => {
                let may_know = self.setup.stake_of(user).is_none_or(|own| own == realm);
                Some((money(balance), may_know.then(|| money(self.state.world[realm].purse.balance))))
            }
            _ => None,
        };
        let outlooks = self.outlooks();
        let events = self.apply([Input::Edit(edit)])?;
        self.tell_onlookers(outlooks, |realm| in_public || events.iter().any(|event| event.to == Some(realm)));
        say(EditNotice::YouEdited { deed, purse, told: !events.is_empty() })
    }

    /// Whether an edit is refused can depend on secrets, so an organiser who plays may edit only what they can see.
    fn read_edit(&self, user: UserId, change: &Change) -> Result<Edit, Refused> {
        let own = self.setup.stake_of(user);
        let open = own.is_none() || self.rules.fog == Fog::Open;
        let secret = || Refused::from(EditRefusal::CouldTellASecret);
        let viewer = self.viewer(own);
        let place = |typed: &String| viewer.read(|reader| reader.territory(typed));
        let seen = |typed| {
            place(typed)
                .and_then(|at| (open || viewer.view.sight[at.index()] == Sight::Now).then_some(at).ok_or_else(secret))
        };
        let realm = |typed: &String| {
            self.named_realm(typed).and_then(|it| (open || Some(it) == own).then_some(it).ok_or_else(secret))
        };
        let force = |owner, typed: &String| self.own_force(realm(owner)?, typed);
        let edit = match change {
            Change::Move { realm, force: typed, to } => Edit::Move(force(realm, typed)?, seen(to)?),
            Change::Points { realm, force: typed, points } => {
                Edit::Points(force(realm, typed)?, within("points", *points, 1..=1_000_000)?)
            }
            Change::Remove { realm, force: typed } => Edit::Remove(force(realm, typed)?),
            Change::Raise { realm: typed, at } => Edit::Raise(realm(typed)?, seen(at)?),
            Change::Owner { territory, owner } => {
                let owner = (!matches!(fold(owner).as_str(), "none" | "nobody"))
                    .then(|| self.named_realm(owner))
                    .transpose()?;
                Edit::Owner(if self.rules.fog == Fog::Blind { seen(territory)? } else { place(territory)? }, owner)
            }
            Change::Settlement { territory, kind } => {
                Edit::Settlement(seen(territory)?, one_of("settlement", kind, &SETTLEMENTS)?)
            }
            Change::Purse { realm, amount } => {
                Edit::Purse(self.named_realm(realm)?, within("amount", *amount, 0..=1_000_000)?)
            }
        };
        Ok(edit)
    }

    /// Gives a newcomer a realm of their own.
    pub fn admit(&mut self, user: UserId, guest: Guest, typed: &str, wishes: &Wishes) -> Answer {
        self.running()?;
        let realm = RealmId(self.setup.seats.len() as u8);
        self.seat_anew(guest, realm)?;
        self.orders_open().map_err(|_| Refused::from(EditRefusal::OrdersClosed))?;
        self.unlike_any_team(typed)?;
        let name = self.setup.free_name(typed, None)?;
        self.add_seat(Seat { name: name.clone(), players: vec![guest.user], admin: guest.admin, ..Seat::default() })?;
        self.enrol(realm, wishes)?;
        let deed = String::from(EditDeed::Admitted { who: guest.user, name: name.clone() });
        self.proclaim(user, &deed);
        self.apply([Input::Club(ClubInput::Admit(name)), self.profile_input(realm)])?;
        self.introduce(realm);
        // Going back would leave a player with no realm.
        self.seal_history();
        self.brief_newcomer(realm);
        say(EditNotice::YouAdmitted(deed))
    }
}
