//! The tools on the desk, in the order of its menu: what is needed most often comes first.

use super::{Answers, DeskTool, Step, edits, pick, picked};
use crate::campaign::Campaign;
use crate::campaign::gm::settings;
use crate::campaign::request::{Command, Refused, Score, SheetCommand, Tool};
use crate::engine::battle::Margin;
use crate::engine::ids::RealmId;
use crate::engine::mechanics::Feature;
use crate::engine::state::Phase;
use crate::present::campaign::desk::{self as words, Question, tools as names};
use crate::present::campaign::under_way;
use crate::present::message::{Entry, UserId};
use crate::store::Status;

pub fn all() -> impl Iterator<Item = &'static DeskTool> {
    OFTEN
        .iter()
        .chain(crate::campaign::games::desk::TOOLS)
        .chain([&edits::TOOL, &crate::campaign::gm::counters::TOOL])
        .chain(SELDOM)
}

pub fn in_lobby(campaign: &Campaign, _: UserId) -> bool {
    campaign.setup.status == Status::Lobby
}

pub fn in_play(campaign: &Campaign, _: UserId) -> bool {
    campaign.setup.status == Status::Running
}

fn is_live(campaign: &Campaign, _: UserId) -> bool {
    campaign.setup.status != Status::Over
}

fn is_over(campaign: &Campaign, _: UserId) -> bool {
    campaign.setup.status == Status::Over
}

fn clock_runs(campaign: &Campaign, user: UserId) -> bool {
    in_play(campaign, user) && !campaign.setup.timetable.is_paused()
}

pub fn run(tool: Tool) -> Result<Step, Refused> {
    Ok(Step::Run(Command::Gm(tool)))
}

/// Asks the question, and makes a tool of the answer.
pub fn with_text(answers: Answers, question: Question, tool: impl FnOnce(String) -> Tool) -> Result<Step, Refused> {
    answers.typed.map_or(Ok(Step::Ask(question)), |typed| run(tool(typed.into())))
}

/// The realms, as a menu.
pub fn realms(campaign: &Campaign) -> Vec<Entry> {
    campaign.setup.seats().map(|(realm, seat)| pick(&campaign.realm_name(realm), &seat.name)).collect()
}

/// The name of a realm that was picked from that menu.
pub fn picked_realm(campaign: &Campaign, key: u16) -> Result<String, Refused> {
    picked(campaign.setup.seats.iter().map(|seat| seat.name.clone()), key)
}

fn hand_out_sheet(_: &Campaign, _: UserId, _: Answers) -> Result<Step, Refused> {
    Ok(Step::Run(Command::Spreadsheet(SheetCommand::HandOut)))
}

const OFTEN: &[DeskTool] = &[
    DeskTool { code: 1, words: names::START, applies: in_lobby, step: |_, _, _| Ok(Step::Run(Command::Start)) },
    DeskTool { code: 2, words: names::SET_UP, applies: in_lobby, step: |_, _, _| run(Tool::Season) },
    DeskTool {
        code: 3,
        words: names::MAP,
        applies: in_lobby,
        step: |_, _, _| run(Tool::Map { file: None, picture: None }),
    },
    DeskTool { code: 51, words: under_way::TOOL, applies: in_lobby, step: hand_out_sheet },
    DeskTool { code: 52, words: under_way::FINAL_TOOL, applies: is_over, step: hand_out_sheet },
    DeskTool {
        code: 4,
        words: names::COMPUTER,
        applies: in_lobby,
        step: |_, _, _| Ok(Step::Run(Command::Computers { temper: None, count: None })),
    },
    DeskTool {
        code: 5,
        words: names::REMOVE,
        applies: |it, user| in_lobby(it, user) && !it.setup.seats.is_empty(),
        step: |it, _, answers| match *answers.picks {
            [realm, ..] => run(Tool::Remove { realm: picked_realm(it, realm)? }),
            [] => Ok(Step::Ask(Question::menu(words::WHICH_REALM, realms(it)))),
        },
    },
    DeskTool {
        code: 6,
        words: names::RESUME,
        applies: |it, user| in_play(it, user) && !clock_runs(it, user),
        step: |_, _, _| run(Tool::Resume),
    },
    DeskTool {
        code: 7,
        words: names::DEADLINE,
        applies: clock_runs,
        step: |_, _, answers| with_text(answers, words::new_deadline(), |when| Tool::Deadline { when }),
    },
    DeskTool {
        code: 8,
        words: names::RESOLVE,
        applies: in_play,
        step: |it, _, answers| match answers.picks {
            [] => Ok(Step::Ask(Question::menu(&words::close_now(it.phase()), vec![pick(words::YES, &())]))),
            _ => run(Tool::Resolve),
        },
    },
    DeskTool {
        code: 9,
        words: names::RESULT,
        applies: |it, user| in_play(it, user) && it.state.all_battles().next().is_some(),
        step: result,
    },
    DeskTool {
        code: 10,
        words: names::MESSAGE,
        applies: is_live,
        step: |_, _, answers| with_text(answers, words::your_message(), |text| Tool::Message { text, to: None }),
    },
    DeskTool {
        code: 11,
        words: names::SKIP,
        applies: |it, user| is_live(it, user) && !it.season().is_empty(),
        step: |it, _, answers| {
            with_text(answers, words::which_night(it.night_entries()), |date| Tool::Skip { date: Some(date), to: None })
        },
    },
    DeskTool {
        code: 50,
        words: names::MOVE_NIGHT,
        applies: |it, user| is_live(it, user) && !it.season().is_empty(),
        step: |it, _, answers| match *answers.picks {
            [night, ..] => {
                let date = Some(picked(it.night_entries().into_iter().map(|entry| entry.value), night)?);
                with_text(answers, words::move_night_to(), |to| Tool::Skip { date, to: Some(to) })
            }
            [] => {
                let nights = it.night_entries().into_iter().map(|entry| pick(&entry.label, &entry.value));
                Ok(Step::Ask(Question::menu(words::WHICH_NIGHT, nights.collect())))
            }
        },
    },
    DeskTool {
        code: 12,
        words: names::PAUSE,
        applies: clock_runs,
        step: |_, _, answers| match answers.picks {
            [] => with_text(answers, words::how_long(pick(words::UNTIL_RESUMED, &())), |until| Tool::Pause {
                until: Some(until),
            }),
            _ => run(Tool::Pause { until: None }),
        },
    },
    DeskTool { code: 13, words: names::SETTINGS, applies: is_live, step: setting },
    DeskTool {
        code: 14,
        words: names::OPTIONS,
        applies: |it, user| is_live(it, user) && !it.rules.book.options.is_empty(),
        step: |_, _, _| run(Tool::Option { name: None, state: None }),
    },
    DeskTool {
        code: 15,
        words: names::REWIND,
        applies: in_play,
        step: |_, _, _| run(Tool::Rewind { shown: None, digest: None }),
    },
];

const SELDOM: &[DeskTool] = &[
    DeskTool {
        code: 20,
        words: names::PEOPLE,
        applies: is_live,
        step: |it, user, _| Ok(Step::Say(words::people(in_play(it, user)))),
    },
    DeskTool {
        code: 21,
        words: names::VIEW,
        applies: |it, user| in_play(it, user) && it.setup.stake_of(user).is_none(),
        step: |it, _, answers| match *answers.picks {
            [] => Ok(Step::Ask(Question::menu(
                words::WHOSE_SECRETS,
                [vec![pick(words::EVERYONE, &())], realms(it)].concat(),
            ))),
            [all, ..] if picked([()], all).is_ok() => run(Tool::View { realm: None }),
            [realm, ..] => run(Tool::View { realm: Some(picked_realm(it, realm)?) }),
        },
    },
    DeskTool { code: 22, words: names::RULES, applies: is_live, step: |_, _, _| run(Tool::Rules { file: None }) },
    DeskTool { code: 23, words: names::CHECK, applies: is_live, step: |_, _, _| run(Tool::Check) },
    DeskTool {
        code: 24,
        words: names::CHANNEL,
        applies: is_live,
        step: |_, _, _| Ok(Step::Say(words::CHANNEL.into())),
    },
    DeskTool {
        code: 25,
        words: names::CHRONICLE,
        applies: |it, _| it.phase() == Phase::Over,
        step: |_, _, _| Ok(Step::Run(Command::Chronicle)),
    },
    DeskTool {
        code: 26,
        words: names::EXPORT,
        applies: |it, user| !in_lobby(it, user),
        step: |_, _, _| Ok(Step::Run(Command::Export)),
    },
    DeskTool {
        code: 27,
        words: names::END,
        applies: is_live,
        step: |it, _, answers| with_text(answers, words::type_the_name(&it.name()), |name| Tool::End { name }),
    },
    DeskTool { code: 28, words: names::ARCHIVE, applies: is_over, step: |_, _, _| run(Tool::Archive) },
    DeskTool {
        code: 29,
        words: names::DELETE,
        applies: |it, user| !in_play(it, user),
        step: |it, _, answers| with_text(answers, words::type_the_name(&it.name()), |name| Tool::Delete { name }),
    },
];

/// Which battle, who won, and by how much where that matters.
fn result(campaign: &Campaign, _: UserId, answers: Answers) -> Result<Step, Refused> {
    let public = campaign.viewer(None);
    let (voice, view) = (public.voice(), &public.view);
    let waiting = view.waiting.iter().filter(|battle| campaign.unsettled(battle.id).is_some());
    let battles: Vec<_> = view.battles.iter().chain(waiting).collect();
    let Some(&chosen) = answers.picks.first() else {
        let entries = battles.iter().map(|battle| pick(&voice.fixture(battle), &battle.id)).collect();
        return Ok(Step::Ask(Question::menu(words::WHICH_BATTLE, entries)));
    };
    let id = picked(battles.iter().map(|battle| battle.id), chosen)?;
    let sides = battles.iter().filter(|battle| battle.id == id).flat_map(|battle| battle.sides.clone());
    let winners: Vec<Option<RealmId>> = sides.map(Some).chain([None]).collect();
    let Some(&chosen) = answers.picks.get(1) else {
        let entries = winners.iter().map(|it| pick(&it.map_or(words::DRAW.into(), |side| voice.realm(side)), it));
        return Ok(Step::Ask(Question::menu(words::WHO_WON, entries.collect())));
    };
    let winner = picked(winners, chosen)?;
    if winner.is_some() && answers.typed.is_none() && campaign.rules.mechanics.provides(Feature::Margins) {
        return Ok(Step::Ask(Question::choices(words::BY_HOW_MUCH, &Margin::ALL.map(Margin::id))));
    }
    let winner = winner.map_or("draw", |side| view.name(side)).into();
    run(Tool::Result(Score { battle: id.0.to_string(), winner, margin: answers.typed.map(String::from), score: None }))
}

fn setting(campaign: &Campaign, _: UserId, answers: Answers) -> Result<Step, Refused> {
    let Some(&chosen) = answers.picks.first() else {
        let entry =
            |it: &settings::Setting| pick(&words::setting(it.name, &(it.get)(campaign)), &it.name).detail(it.about);
        return Ok(Step::Ask(Question::menu(words::WHICH_SETTING, campaign.settings_in_use().map(entry).collect())));
    };
    let setting = settings::named(picked(settings::all().map(|it| it.name), chosen)?)?;
    let question = words::new_value(setting.name, setting.about, &(setting.get)(campaign), setting.examples);
    with_text(answers, question, |value| Tool::Set { name: Some(setting.name.into()), value: Some(value) })
}
