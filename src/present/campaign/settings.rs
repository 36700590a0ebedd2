//! What each setting is for, and the replies of `/gm set`.

use crate::present::campaign::tools::on_or_off;
use crate::present::control::Action;
use crate::present::message::{Entry, Message};
use crate::present::screens::Heading;
use crate::present::text::{bullets, escape, stack};

pub enum SettingRefusal {
    TurnPassed(u32),
    EndNeedsSchedule,
    ChannelsUnsafe,
    BadMissions { most: usize, longest: usize },
}

impl From<SettingRefusal> for String {
    fn from(refusal: SettingRefusal) -> Self {
        match refusal {
            SettingRefusal::TurnPassed(now) => {
                format!("Turn {now} has opened already. Give {now} or more, or 0 for no last turn.")
            }
            SettingRefusal::EndNeedsSchedule => {
                "A campaign with no schedule cannot end on a date. Set `turns` instead.".into()
            }
            SettingRefusal::ChannelsUnsafe => {
                "A player can read every channel of this server, so reports stay in DMs.".into()
            }
            SettingRefusal::BadMissions { most, longest } => {
                format!("Name up to {most} missions of up to {longest} characters, with commas between them.")
            }
        }
    }
}
pub const RULEBOOK: &str = "The rules. Fixed at the start.";
pub const SCHEDULE: &str = "When turns fall due.";
pub const TIMEZONE: &str = "For the schedule and for dates that you type.";
pub const TURNS: &str = "The last turn, or 0 for none.";
pub const END: &str = "The campaign's last day, which then sets the last turn.";
pub const POINTS: &str = "The size of a new army, fixed at the start. A list gives game sizes by turn.";
pub const FOG: &str = "How much players see. Fixed at the start.";
pub const REPORTS: &str = "Where private reports go.";
pub const POSTPONING: &str = "A battle may be put off to the next turn, once.";
pub const FORFEITS: &str = "A lone no-show loses an unplayed battle.";
pub const ABSENCE: &str = "Missed turns are not waited for, and bring a caretaker.";
pub const GRACE: &str = "Time in which the bot was down is given back.";
pub const REPORTS_UNCHOSEN: &str = "chosen at the start";

pub const SCHEDULE_EXAMPLES: &[&str] = &super::suggest::SCHEDULES;
pub const END_EXAMPLES: &[&str] = &["12 weeks", "none"];

pub struct ShownSetting {
    pub name: &'static str,
    pub about: &'static str,
    /// Plain text.
    pub value: String,
    pub is_switch: bool,
}

impl ShownSetting {
    /// Follows the organiser's name. `deadline` is empty unless the change moved it.
    pub fn changed(&self, deadline: String) -> String {
        stack([format!("set `{}` to **{}**.", self.name, escape(&self.value)), deadline])
    }

    pub fn confirmed(&self, season: String) -> String {
        stack([format!("✅ `{}` is now **{}**.", self.name, escape(&self.value)), season])
    }

    pub fn needs_value(&self) -> String {
        format!("`{}` is **{}**. {} Give a `value` to change it.", self.name, escape(&self.value), self.about)
    }
}

pub fn page(heading: &Heading, settings: &[ShownSetting]) -> Message {
    let line = |it: &ShownSetting| format!("`{}`: **{}**. {}", it.name, escape(&it.value), it.about);
    let flip = |it: &ShownSetting| {
        Entry::new(&format!("Switch {} {}", it.name, on_or_off(it.value == "off")), it.name).detail(it.about)
    };
    let entries: Vec<_> = settings.iter().filter(|it| it.is_switch).map(flip).collect();
    let text = stack(["## Settings".into(), bullets(settings.iter().map(line)), "Change any with `/gm set`.".into()]);
    Message::new(text).menu("Switch a setting", &entries, |part| heading.control(Action::Flip(part)))
}

pub const QUICK_START: &str = "Realms begin touching, with their forces on the frontier.";
pub const GAMES_EACH: &str = "Games for a player in a turn. Other battles wait, or go to dice.";
pub const WAITS: &str = "Turns that a battle waits for a free table before dice settle it.";
pub const FEW_QUESTIONS: &str = "Nothing is asked before a battle, nor where to retreat after it.";
pub const RAID_PRIZES: &str = "How many territories a raid's winner chooses from.";
pub const RAIDS: &str = "Idle players get a raid, or a side that has no player.";
pub const ASSAULTS: &str = "A siege ends in an assault on its second turn.";
pub const HOPELESS: &str = "At so many to one, a battle is played only on request, unless totals are secret.";
pub const SHORT_BRIEFS: &str = "A brief fits a phone and any game, with one twist.";
pub const MISSIONS: &str = "Your own missions, with commas between. Each brief names one.";
pub const LEAD_CAP: &str = "The larger army's greatest lead on the table, in percent, unless totals are secret.";
pub const LEAGUE: &str = "Games played and won count in the standings.";
pub const UNDERDOG: &str = "The bonus for the last two, in percent of a new army.";
pub const SECOND_CHANCE: &str = "A fallen realm comes back as a newcomer.";
pub const FINALE: &str = "The last turn is one game for everyone.";
