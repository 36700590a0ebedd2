//! An organiser sets one of a club's own counters, or builds or removes one of its places.

use super::desk::tools::{in_play, run};
use super::desk::{Answers, DeskTool, Step, pick, picked};
use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Refused, Tool, refuse, say};
use crate::campaign::typed::whole;
use crate::engine::mechanics::own::{Board, Counter, CounterOn, Holder};
use crate::engine::names;
use crate::engine::state::Phase;
use crate::engine::turn::Input;
use crate::present::campaign::counters as words;
use crate::present::campaign::desk::Question;
use crate::present::message::UserId;
use crate::present::own::title;

pub const TOOL: DeskTool = DeskTool {
    code: 60,
    words: words::TOOL,
    applies: |it, user| in_play(it, user) && it.phase() == Phase::Orders && settable(it).next().is_some(),
    step,
};

/// Not a force's, since to name a force an organiser who plays would have to know of it.
fn settable(campaign: &Campaign) -> impl Iterator<Item = &Counter> {
    campaign.rules.own.counters.iter().filter(|it| !it.is_worked_out && it.on != CounterOn::Force)
}

fn step(campaign: &Campaign, _: UserId, Answers { picks, typed }: Answers) -> Result<Step, Refused> {
    let Some(&key) = picks.first() else {
        let entries = settable(campaign).map(|it| pick(&title(&it.name), &it.name)).collect();
        return Ok(Step::Ask(Question::menu(words::WHICH, entries)));
    };
    let name = picked(settable(campaign).map(|it| it.name.clone()), key)?;
    match (typed, campaign.rules.own.counter(&name)) {
        (None, Some(counter)) => Ok(Step::Ask(words::whose_and_how_much(counter))),
        (typed, _) => run(Tool::Counter { name, typed: typed.unwrap_or_default().into() }),
    }
}

impl Campaign {
    /// `typed` is whose it is and then the figure, as in `Oakhurst, Redmarch 3`.
    pub fn set_counter(&mut self, user: UserId, name: &str, typed: &str) -> Answer {
        self.running()?;
        self.orders_open()?;
        let Some(counter) = settable(self).find(|it| it.name == name).cloned() else { return refuse(words::GONE) };
        let (whose, figure) = typed.trim().rsplit_once([' ', ',', '=', ':']).unwrap_or(("", typed.trim()));
        let Some(value) = whole(figure).ok().filter(|value| (counter.least..=counter.most).contains(value)) else {
            return refuse(words::out_of_range(&counter));
        };
        let public = self.viewer(None).view;
        let board = Board::seen(&self.rules, &public);
        let named = |holder: Holder| {
            (format!("{} {}", board.name(holder.of), holder.per.map_or("", |it| board.name(it))), holder)
        };
        let holder = match names::find(whose, board.holders(&counter).into_iter().map(named)) {
            Ok(holder) => holder,
            Err(miss) => return refuse(words::no_holder(&counter, &miss)),
        };
        self.proclaim(user, words::deed(&counter));
        self.apply([Input::Counter(counter.name.clone(), holder, value)])?;
        say(words::done(&counter, value))
    }
}
