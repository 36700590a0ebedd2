//! Giving, changing and closing a realm's orders.

use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Refused, Reply, refuse, say};
use crate::engine::decrees::Group;
use crate::engine::ids::{ForceId, RealmId};
use crate::engine::offers;
use crate::engine::orders::{Instruction, Order, Sheet, Verb};
use crate::engine::ruler::{Ruler, Temper};
use crate::engine::state::Phase;
use crate::present::campaign::orders::{self as words, OrderNotice, OrderRefusal};
use crate::present::message::UserId;
use crate::present::own::orders::no_orders;
use crate::present::screens::{Draft, Pick};
use crate::present::text::{bullets, length};

/// Far more than the forces of any realm.
const MOST_LINES: usize = 200;

impl Campaign {
    /// The caller's realm, while its orders are open.
    pub fn commander(&self, user: UserId) -> Result<RealmId, Refused> {
        let realm = self.player(user)?;
        self.orders_open().map(|()| realm)
    }

    pub fn orders_open(&self) -> Result<(), Refused> {
        if self.phase() == Phase::Orders {
            return Ok(());
        }

        refuse(OrderRefusal::Closed(self.state.turn))
    }

    pub fn order(&mut self, realm: RealmId, force: &str, verb: Verb, to: Option<&str>) -> Answer {
        let instruction = self.viewer(Some(realm)).read(|reader| {
            let force = reader.force(force)?;
            let to = to.map(|to| reader.territory(to)).transpose()?;
            Ok(Instruction::Order(force, reader.order(force, verb, to)?))
        })?;
        self.save_orders(realm, &[instruction])
    }

    pub fn write(&mut self, realm: RealmId, text: Option<&str>) -> Answer {
        match text {
            Some(text) => self.save_orders(realm, &self.read_orders(realm, text)?),
            None => Ok(Reply::Form(self.viewer(Some(realm)).screens().order_form(&self.draft(realm).sheet))),
        }
    }

    /// The form opens with the whole sheet in it, if that fits, so a line that was deleted there is taken off.
    pub fn rewrite(&mut self, realm: RealmId, text: Option<&str>) -> Answer {
        let form = self.viewer(Some(realm)).screens().order_form(&self.draft(realm).sheet);
        match text.filter(|_| length(&form.text) <= form.limit.into()) {
            Some(text) => self.save_over(realm, Sheet::default(), &self.read_orders(realm, text)?),
            None => self.write(realm, text),
        }
    }

    /// Every line or, if any is wrong, none.
    fn read_orders(&self, realm: RealmId, text: &str) -> Result<Vec<Instruction>, Refused> {
        let viewer = self.viewer(Some(realm));
        // A line that was copied from a menu may have a semicolon of its own.
        let is_copied = |line: &str| line.contains(';') && viewer.voice().shown_as(line).is_some();
        let lines = text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric)).take(MOST_LINES + 1);
        let orders = lines.flat_map(|line| if is_copied(line) { vec![line] } else { line.split(';').collect() });
        let typed: Vec<_> = orders.map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect();
        if typed.is_empty() || typed.len() > MOST_LINES {
            return refuse(OrderRefusal::LineCount(MOST_LINES));
        }
        let (mut instructions, mut faults) = (Vec::new(), Vec::new());
        for line in typed {
            let shown = || viewer.voice().shown_as(line).map(|instruction| vec![instruction]);
            match viewer.read(|reader| reader.lines(line).or_else(|slip| shown().ok_or(slip))) {
                Ok(read) => {
                    for instruction in read {
                        faults.extend(
                            instructions.iter().find_map(|&earlier| viewer.voice().clash(line, earlier, instruction)),
                        );
                        instructions.extend((!instructions.contains(&instruction)).then_some(instruction));
                    }
                }
                Err(Refused(why)) => faults.push(words::faulty_line(line, why)),
            }
        }
        if !faults.is_empty() {
            return refuse(OrderRefusal::Faulty(faults));
        }
        Ok(instructions)
    }

    pub fn save_orders(&mut self, realm: RealmId, instructions: &[Instruction]) -> Answer {
        self.drop_goals(instructions);
        self.save_over(realm, self.draft(realm).sheet, instructions)
    }

    fn save_over(&mut self, realm: RealmId, mut kept: Sheet, instructions: &[Instruction]) -> Answer {
        let mut dropped = self.draft(realm).sheet;
        dropped.decrees.retain(|old| !kept.decrees.contains(old) && !instructions.contains(&Instruction::Decree(*old)));
        instructions.iter().for_each(|&instruction| kept.write(instruction));
        dropped.orders.retain(|force, order| !kept.orders.contains_key(force) && *order != Order::default());
        let draft = self.amend(realm, |sheet| *sheet = kept)?;
        Ok(words::saved(self.viewer(Some(realm)).screens(), instructions, &dropped, &draft).into())
    }

    /// The one way in which a sheet changes.
    pub(super) fn amend(&mut self, realm: RealmId, change: impl FnOnce(&mut Sheet)) -> Result<Draft, Refused> {
        let mut draft = self.draft(realm);
        let (viewer, before) = (self.viewer(Some(realm)), draft.sheet.clone());
        change(&mut draft.sheet);
        // Taking a line off is never refused, or a sheet that an edit had made too dear could not be mended.
        let adds = draft.sheet.lines().any(|line| before.lines().all(|old| old != line));
        if let Some(objection) = offers::objection(&self.rules, &viewer.view, &draft.sheet).filter(|_| adds) {
            return refuse(OrderRefusal::Objection(viewer.voice().objection(objection)));
        }
        self.note_presence(realm);
        self.save_draft(realm, draft.clone());
        // An attack on a partner stands only beside the order to break with them.
        if !before.breaks().is_subset(&draft.sheet.breaks()) {
            self.withdraw_impossible_orders();
            draft = self.draft(realm);
        }
        Ok(draft)
    }

    /// Tells each realm of any saved order that a deal or an organiser's change has made impossible, and awaits it again.
    pub fn withdraw_impossible_orders(&mut self) {
        for (realm, saved) in self.drafts.clone() {
            let (draft, viewer) = (self.draft(realm), self.viewer(Some(realm)));
            let gone = saved.sheet.orders.iter().filter(|(force, _)| !draft.sheet.orders.contains_key(force));
            let gone = gone.map(|(&force, &order)| viewer.voice().withdrawn(force, order));
            let decrees = saved.sheet.decrees.difference(&draft.sheet.decrees);
            let gone = bullets(gone.chain(decrees.map(|&decree| viewer.voice().decree(decree))));
            if !gone.is_empty() {
                self.tell(realm, words::withdrawn(viewer.screens(), &gone));
                self.save_draft(realm, Draft { ready: false, ..draft });
            }
        }
    }

    /// Once orders have closed, it shows what is owed instead.
    pub fn sheet(&self, realm: RealmId, page: u8) -> Answer {
        if self.phase() != Phase::Orders {
            let closed = OrderNotice::Closed(self.state.turn);
            return Ok(Reply::Private(self.duties(realm, closed.into())));
        }
        Ok(self.viewer(Some(realm)).screens().sheet(&self.draft(realm), page).into())
    }

    pub fn pick_order(&mut self, realm: RealmId, force: ForceId, picked: &str, page: u8) -> Answer {
        match Pick::read(picked) {
            Pick::More => {
                return Ok(self
                    .viewer(Some(realm))
                    .screens()
                    .more_orders(force, &self.draft(realm).sheet, page)
                    .into());
            }
            Pick::Goal(to) => drop(self.set_goal(realm, force, to)?),
            Pick::Order(line) => {
                let instruction = self.viewer(Some(realm)).read(|reader| reader.line(line))?;
                self.drop_goals(&[instruction]);
                self.amend(realm, |sheet| sheet.write(instruction))?;
            }
        }
        self.sheet(realm, page)
    }

    pub fn decrees(&self, realm: RealmId, page: u8) -> Answer {
        if !self.rules.has_forces() {
            return self.sheet(realm, page);
        }
        Ok(self.viewer(Some(realm)).screens().decrees(&self.draft(realm).sheet, page).into())
    }

    pub fn pick_decree(&mut self, realm: RealmId, line: &str, page: u8) -> Answer {
        let instruction = self.viewer(Some(realm)).read(|reader| reader.line(line))?;
        self.amend(realm, |sheet| match instruction {
            Instruction::Decree(decree) if sheet.decrees.remove(&decree) => {}
            _ => sheet.write(instruction),
        })?;
        self.decrees(realm, page)
    }

    pub fn clear(&mut self, realm: RealmId, force: Option<&str>) -> Answer {
        let force = force.map(|typed| self.viewer(Some(realm)).read(|reader| reader.force(typed))).transpose()?;
        let mut draft = Draft { ready: false, ..self.draft(realm) };
        match force {
            Some(force) => drop(draft.sheet.orders.remove(&force)),
            None => draft.sheet = Sheet::default(),
        }
        self.save_draft(realm, draft);
        say(match force {
            Some(force) => OrderNotice::ForceCleared(self.viewer(Some(realm)).voice().force(force)),
            None => OrderNotice::AllCleared,
        })
    }

    /// One tap must not wipe orders that were given with care.
    pub fn hold_all(&mut self, realm: RealmId, sure: bool) -> Answer {
        let sheet = self.draft(realm).sheet;
        if !sure && sheet.orders.values().any(|order| *order != Order::default()) {
            return Ok(words::confirm_holding(self.viewer(Some(realm)).screens(), &sheet).into());
        }
        let holds = self.viewer(Some(realm)).view.forces_on_map().map(|force| (force.id, Order::default())).collect();
        self.amend(realm, |sheet| sheet.orders = holds)?;
        self.set_ready(realm, true)
    }

    pub fn set_ready(&mut self, realm: RealmId, ready: bool) -> Answer {
        if !self.rules.has_orders() {
            return say(no_orders(&self.rules));
        }
        let draft = Draft { ready, ..self.draft(realm) };
        self.note_presence(realm);
        self.save_draft(realm, draft.clone());
        let orders = self.viewer(Some(realm)).screens().orders(&draft.sheet);
        if self.close_if_ready()? {
            return say(OrderNotice::TurnRan(orders));
        }
        Ok(words::readiness(self.viewer(Some(realm)).screens(), orders, ready).into())
    }

    /// The same all turn, so that what is shown is what is adopted.
    fn advice(&self, realm: RealmId, temper: Temper) -> Sheet {
        Ruler::new(temper).orders(
            &self.rules,
            &self.viewer(Some(realm)).view,
            &self.setup.seals.secret.derive("advice"),
        )
    }

    pub fn suggest(&self, realm: RealmId, temper: Temper) -> Answer {
        Ok(self.viewer(Some(realm)).screens().suggestion(&self.advice(realm, temper), temper).into())
    }

    pub fn adopt(&mut self, realm: RealmId, temper: Temper) -> Answer {
        let advice = self.advice(realm, temper);
        self.amend(realm, |sheet| {
            let treaties = std::mem::replace(sheet, advice).decrees.into_iter();
            sheet.decrees.extend(treaties.filter(|decree| decree.parts().group == Group::Treaties));
        })?;
        self.sheet(realm, 0)
    }
}
