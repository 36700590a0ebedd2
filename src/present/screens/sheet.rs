//! The order sheet, whose menus give any order without typing.

use super::{Draft, Screens};
use crate::engine::ids::ForceId;
use crate::engine::notation::{self, force_name};
use crate::engine::offers::{self, Gist};
use crate::engine::orders::{Instruction, Order, Sheet};
use crate::engine::ruler::Temper;
use crate::engine::world::Force;
use crate::present::control::Action;
use crate::present::message::{Button, Entry, Form, MOST_ENTRIES, MOST_ROWS, Message, Tone};
use crate::present::text::{bullets, lines, stack};

/// The menus that fit beside a row of buttons.
const MOST_MENUS: usize = MOST_ROWS - 1;

/// A menu of the sheet, before it is given its page.
struct Choices {
    force: ForceId,
    part: u8,
    entries: Vec<Entry>,
}

impl Screens<'_> {
    /// Every order that the force may be given, each valued as it is typed. Those that destroy come last.
    pub fn choices(&self, force: &Force) -> Vec<(Order, Entry)> {
        let voice = self.voice;
        let mut offers = offers::offers(voice.rules, voice.view, force);
        offers.sort_by_key(|offer| offer.gist == Gist::Spoil);
        let orders = offers.iter().flat_map(|offer| match offer.plans {
            [] => vec![offer.order],
            plans => plans.iter().map(|&plan| Order { plan: Some(plan), ..offer.order }).collect(),
        });
        let entry = |order| {
            let typed = notation::write(voice.rules, voice.view, Instruction::Order(force.id, order));
            Entry::new(&voice.order(force, order), typed).detail(&voice.order_detail(order))
        };
        orders.map(|order| (order, entry(order))).collect()
    }

    /// Each force with its order, then the decrees and any warnings.
    pub fn orders(&self, sheet: &Sheet) -> String {
        let voice = self.voice;
        let forces = voice.view.forces.iter().filter(|own| own.force.at().is_some()).map(|own| {
            let order = sheet.orders.get(&own.force.id).map(|&order| voice.order(&own.force, order));
            let order = order.unwrap_or_else(|| "no order, so it holds".into());
            format!("{} → {order}", voice.muster(own))
        });
        let decrees = sheet.decrees.iter().map(|&decree| voice.decree(decree));
        stack([bullets(forces.chain(decrees)), self.warnings(sheet)])
    }

    pub fn warnings(&self, sheet: &Sheet) -> String {
        let voice = self.voice;
        lines(offers::warnings(voice.rules, voice.view, sheet).into_iter().map(|warning| voice.warning(warning)))
    }

    pub fn readiness(&self, ready: bool) -> &'static str {
        match (ready, self.heading.runs_early) {
            (true, true) => "✅ You are ready. You can change your orders until everyone is.",
            (true, false) => "✅ You are ready. You can change your orders until the deadline.",
            (false, true) => "Saved orders always count. Press Ready to let the turn run early.",
            (false, false) => "Saved orders always count. Press Ready and you will not be reminded.",
        }
    }

    pub fn sheet(&self, draft: &Draft, page: u8) -> Message {
        let (voice, mut menus) = (self.voice, Vec::new());
        for force in voice.view.forces_on_map() {
            let entries: Vec<_> = self.choices(force).into_iter().map(|(_, entry)| entry).collect();
            let parts = (0..).zip(entries.chunks(MOST_ENTRIES));
            menus.extend(parts.map(|(part, entries)| Choices { force: force.id, part, entries: entries.into() }));
        }
        let pages = menus.len().div_ceil(MOST_MENUS).clamp(1, u8::MAX.into()) as u8;
        let page = page.min(pages - 1);
        let mut message = Message::new(stack([
            format!("## Your orders · {}", self.turn()),
            self.orders(&draft.sheet),
            self.deadline(),
            self.readiness(draft.ready).into(),
        ]));
        for Choices { force, part, entries } in menus.iter().skip(usize::from(page) * MOST_MENUS).take(MOST_MENUS) {
            let at = voice.at(voice.view.force(*force).and_then(|own| own.force.at()));
            let prompt = format!("{} for {}{at}", if *part == 0 { "Order" } else { "More orders" }, force_name(*force));
            message = message.menu(&prompt, entries, |_| self.control(Action::Give(page, *force, *part)));
        }
        let next = (page + 1) % pages;
        let buttons = [
            Some(self.ready_button(draft.ready)),
            (pages > 1).then(|| self.button(&format!("Next forces ({}/{pages})", page + 1), Action::Sheet(next))),
            (!offers::decrees(voice.rules, voice.view).is_empty())
                .then(|| self.button("Other orders", Action::Decrees)),
            Some(self.button("Suggest orders", Action::Suggest(Temper::Moderate))),
        ];
        message.buttons(buttons.into_iter().flatten()).picture(self.scene(&draft.sheet))
    }

    pub fn ready_button(&self, ready: bool) -> Button {
        match ready {
            true => self.button("Not ready", Action::NotReady),
            false => self.button("Ready", Action::Ready).tone(Tone::Good),
        }
    }

    /// The orders of the realm as a whole. Picking one that is on the sheet takes it off.
    pub fn decrees(&self, sheet: &Sheet) -> Message {
        let voice = self.voice;
        let entry = |decree| {
            let undo = if sheet.decrees.contains(&decree) { "Cancel: " } else { "" };
            let typed = notation::write(voice.rules, voice.view, Instruction::Decree(decree));
            Entry::new(&format!("{undo}{}", voice.decree(decree)), typed)
        };
        let entries: Vec<_> = offers::decrees(voice.rules, voice.view).into_iter().map(entry).collect();
        let text = stack([
            "## Other orders\nThese use up no force's turn.".into(),
            bullets(sheet.decrees.iter().map(|&decree| voice.decree(decree))),
        ]);
        let message = Message::new(text).menu("Other orders", &entries, |part| self.control(Action::Decree(part)));
        message.buttons([self.button("Back to the sheet", Action::Sheet(0))])
    }

    pub fn suggestion(&self, sheet: &Sheet, temper: Temper) -> Message {
        let (adviser, other) = match temper {
            Temper::Moderate => ("A moderate", self.button("Bolder advice", Action::Suggest(Temper::Aggressive))),
            Temper::Aggressive => ("An aggressive", self.button("Safer advice", Action::Suggest(Temper::Moderate))),
        };
        let text = stack([
            format!("## Suggested orders\n{adviser} ruler, knowing only what you know, would order this:"),
            self.orders(sheet),
            "Nothing is saved until you use them.".into(),
        ]);
        let adopt = self.button("Use these orders", Action::Adopt(temper)).tone(Tone::Main);
        Message::new(text).picture(self.scene(sheet)).buttons([adopt, other])
    }

    /// The sheet as lines to edit.
    pub fn order_form(&self, sheet: &Sheet) -> Form {
        let voice = self.voice;
        let orders = voice.view.forces_on_map().map(|force| Instruction::Order(force.id, sheet.order(force.id)));
        let all = orders.chain(sheet.decrees.iter().copied().map(Instruction::Decree));
        Form {
            title: format!("Orders for turn {}", voice.view.turn),
            control: self.control(Action::Write),
            label: "Orders, one on each line".into(),
            hint: "1st Banner move C4".into(),
            text: lines(all.map(|instruction| notation::write(voice.rules, voice.view, instruction))),
            limit: 4000,
        }
    }
}
