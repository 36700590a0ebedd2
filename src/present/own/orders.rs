//! A club's own actions on the order sheet and in its menus.

use super::aloud::Aloud;
use super::{amount, figure, label, title};
use crate::engine::ids::ForceId;
use crate::engine::mechanics::own::{self, Act, Board, OwnAction, OwnObjection, Thing};
use crate::engine::notation;
use crate::engine::offers;
use crate::engine::orders::{Decree, Instruction, Sheet};
use crate::engine::rulebook::Rules;
use crate::engine::ruler::Temper;
use crate::present::Voice;
use crate::present::control::Action;
use crate::present::message::{Entry, MOST_ENTRIES, MOST_ROWS, Message};
use crate::present::screens::{Draft, Screens};
use crate::present::text::{bullets, capitalise, list, stack};

impl Voice<'_> {
    /// "Attack: Oakhurst", without its price.
    pub(in crate::present) fn act(&self, act: Act) -> String {
        let Some(action) = self.rules.own.action(act.action) else {
            return "An action that the rules no longer have".into();
        };
        let force = act.force.map(|force| format!(", by {}", self.force(force))).unwrap_or_default();
        let target = act.target.map(|it| format!(": {}", self.thing(it))).unwrap_or_default();
        let times = if act.times > 1 { format!(" ×{}", act.times) } else { String::new() };
        format!("{}{target}{force}{times}", title(&action.body.name))
    }

    fn about_action(&self, action: &OwnAction) -> String {
        action.body.about.clone().unwrap_or_else(|| Aloud { rules: self.rules }.action(action))
    }

    /// What a line takes from counters, as in " · 1 action".
    pub(in crate::present) fn own_price(&self, line: Instruction) -> String {
        let cost = |(whose, cost): (Option<(usize, _)>, i64)| {
            Some(amount(cost, &label(&self.rules.own.counters[whose?.0].name)))
        };
        let costs = list(own::costs(self.rules, self.view, line).into_iter().filter_map(cost), "and");
        if costs.is_empty() { costs } else { format!(" · {costs}") }
    }

    /// What a sheet spends of the counters that anything costs.
    pub(in crate::present) fn own_budget(&self, sheet: &Sheet) -> Option<String> {
        let (board, spent) = (Board::seen(self.rules, self.view), own::spending(self.rules, self.view, sheet));
        let part = |(&(index, holder), &cost): (&(usize, _), &i64)| {
            let counter = &self.rules.own.counters[index];
            let has = amount(board.tally(counter, holder)?, &label(&counter.name));
            Some(format!("{} of {has}{}", figure(cost), self.holder(holder)))
        };
        let is_priced =
            self.rules.own.actions.iter().flat_map(|action| &action.costs).any(|(counter, _)| counter.is_some());
        match list(spent.iter().filter_map(part), "and") {
            _ if !is_priced => None,
            none if none.is_empty() => Some(self.own_status()).filter(|status| !status.is_empty()),
            parts => Some(format!("🧮 These orders spend {parts}.")),
        }
    }

    pub(in crate::present) fn own_objection(&self, objection: OwnObjection) -> String {
        match objection {
            OwnObjection::Short { counter, cost, has } => format!(
                "Your orders would cost {}, and you have {}. Choose something cheaper, or take another order back.",
                amount(cost, &label(&self.rules.own.counters[counter].name)),
                figure(has)
            ),
            OwnObjection::TooOften { action, most } => {
                let name = self.rules.own.action(action).map(|it| title(&it.body.name)).unwrap_or_default();
                let times = if most == 1 { "once".into() } else { format!("from 1 to {most} times") };
                format!("**{name}** can be ordered like that {times} in a turn. Take one back first.")
            }
        }
    }

    /// Why a typed action is refused. `could` are the ways in which it is on offer.
    pub(in crate::present) fn no_action(&self, name: &str, could: &[Decree]) -> String {
        const MOST_SHOWN: usize = 3;
        let typed = |&it: &Decree| {
            format!("`{}`", notation::write(self.rules, self.view, Instruction::Decree(it)).replace('`', "'"))
        };
        let about = self.rules.own.actions.iter().find(|it| it.body.name == name).map(|it| self.about_action(it));
        let remedy = match could {
            [] => "It is not open to you now.".into(),
            _ => format!("You could write {}.", list(could.iter().take(MOST_SHOWN).map(typed), "or")),
        };
        format!("You cannot order **{}** like that. {} {remedy}", title(name), about.unwrap_or_default())
    }

    /// The names of the actions that can be typed.
    pub(in crate::present) fn action_names(&self) -> impl Iterator<Item = &str> {
        self.rules.own.actions.iter().filter(|it| it.verb.is_none()).map(|it| it.body.name.as_str())
    }

    /// The entries for the actions of a force, or of the realm, that the sheet can still take. One that can be ordered
    /// several times over is offered once more than it has been.
    pub(in crate::present) fn action_entries(&self, sheet: &Sheet, force: Option<ForceId>) -> Vec<(&OwnAction, Entry)> {
        let entry = |decree| {
            let Decree::Own(mut act) = decree else { return None };
            let action = self.rules.own.action(act.action).filter(|_| act.force == force)?;
            let earlier = sheet.decrees.iter().find_map(|&it| match it {
                Decree::Own(earlier) if Act { times: 1, ..earlier } == act => Some(earlier.times),
                _ => None,
            });
            act.times += earlier.unwrap_or(0);
            let line = Instruction::Decree(Decree::Own(act));
            let detail = match act.target {
                Some(Thing::Territory(at)) => self.about_territory(at),
                _ => self.about_action(action),
            };
            let entry = Entry::new(&self.decree(Decree::Own(act)), notation::write(self.rules, self.view, line))
                .detail(&detail);
            offers::admits(self.rules, self.view, sheet, line).then_some((action, entry))
        };
        if self.rules.own.actions.is_empty() {
            Vec::new()
        } else {
            offers::decrees(self.rules, self.view).into_iter().filter_map(entry).collect()
        }
    }

    /// The realm's actions as menus: one for each that has targets, and one for the rest.
    pub(in crate::present) fn action_menus(&self, sheet: &Sheet) -> Vec<(String, Vec<Entry>)> {
        let mut menus: Vec<(String, Vec<Entry>)> = Vec::new();
        for (action, entry) in self.action_entries(sheet, None) {
            let name = if action.body.choose.is_some() {
                capitalise(&action.body.name.replace('-', " "))
            } else {
                "Actions".into()
            };
            match menus.iter_mut().find(|(known, entries)| *known == name && entries.len() < MOST_ENTRIES) {
                Some((_, entries)) => entries.push(entry),
                None => menus.push((name, vec![entry])),
            }
        }
        menus
    }
}

impl Screens<'_> {
    /// The whole order sheet, where the rules have no forces.
    pub fn action_sheet(&self, draft: &Draft, page: u8) -> Message {
        const MOST_MENUS: usize = MOST_ROWS - 1;
        let (voice, sheet) = (self.voice, &draft.sheet);
        if !voice.rules.has_orders() {
            return Message::new(no_orders(voice.rules));
        }
        let typed = |decree| notation::write(voice.rules, voice.view, Instruction::Decree(decree));
        let given: Vec<_> =
            sheet.decrees.iter().map(|&it| Entry::new(&format!("Cancel: {}", voice.decree(it)), typed(it))).collect();
        let mut others = offers::decrees(voice.rules, voice.view);
        others.retain(|it| !matches!(it, Decree::Own(_)) && !sheet.decrees.contains(it));
        let others: Vec<_> = others.into_iter().map(|it| Entry::new(&voice.decree(it), typed(it))).collect();
        let (mut menus, is_idle) = (voice.action_menus(sheet), sheet.is_empty());
        let has_choice = !menus.is_empty();
        for (title, entries) in [("Take an order back", given), ("Other orders", others)] {
            menus.extend(entries.chunks(MOST_ENTRIES).map(|part| (title.into(), part.to_vec())));
        }
        let pages = menus.len().div_ceil(MOST_MENUS).clamp(1, u8::MAX.into()) as u8;
        let page = page.min(pages - 1);
        let abouts = voice
            .rules
            .own
            .actions
            .iter()
            .filter_map(|it| Some(format!("**{}.** {}", title(&it.body.name), it.body.about.as_ref()?)));
        let mut message = Message::new(stack([
            format!("## Your orders · {}", self.turn()),
            match (is_idle, has_choice) {
                (true, true) => stack(abouts.chain(["You have given no order yet.".into()])),
                (true, false) => "There is nothing for you to order this turn.".into(),
                (false, _) => bullets(sheet.decrees.iter().map(|&it| voice.decree(it))),
            },
            self.warnings(sheet),
            voice.budget(sheet).unwrap_or_default(),
            self.deadline(),
            self.readiness(draft.ready).into(),
        ]));
        for (index, (title, entries)) in (0..).zip(menus.iter().skip(usize::from(page) * MOST_MENUS).take(MOST_MENUS)) {
            message = message.menu(title, entries, |_| self.control(Action::Decree(page, index)));
        }
        let buttons = [
            Some(self.ready_button(draft.ready)),
            (pages > 1)
                .then(|| self.button(&format!("More ({}/{pages})", page + 1), Action::Sheet((page + 1) % pages))),
            has_choice.then(|| self.button("Suggest orders", Action::Suggest(Temper::Moderate))),
        ];
        message.buttons(buttons.into_iter().flatten()).picture(self.scene(sheet))
    }
}

/// For someone who tries to give orders where there are none.
pub fn no_orders(rules: &Rules) -> String {
    let instead = match rules.sets_games() {
        true => "I will send you your game when the turn runs.",
        false => "Play a game when you like, and record it with `/battle log`.",
    };
    format!("These rules have no orders. {instead}")
}
