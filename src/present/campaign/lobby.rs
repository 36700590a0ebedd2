//! Creating a campaign, joining it and starting it.

use crate::engine::rulebook::{Fog, Rules};
use crate::engine::ruler::Temper;
use crate::present::control::Action;
use crate::present::message::{Form, Message, Tone, UserId};
use crate::present::screens::Heading;
use crate::present::text::{bullets, count, escape, list, number, quote, stack};
use crate::time::{Schedule, Zone};

pub enum NameRefusal {
    TooLong { what: &'static str, longest: usize, length: usize },
    Blank(&'static str),
    LooksLike { name: String, other: String },
    Taken(String),
}

impl From<NameRefusal> for String {
    fn from(refusal: NameRefusal) -> Self {
        match refusal {
            NameRefusal::TooLong { what, longest, length } => {
                format!("A {what}'s name has at most {longest} characters, and that has {length}.")
            }
            NameRefusal::Blank(what) => {
                format!("A {what}'s name needs a letter or a digit in it.")
            }
            NameRefusal::LooksLike { name, other } => {
                format!("The name {} looks just like {}, which is taken.", quote(&name), quote(&other))
            }
            NameRefusal::Taken(name) => {
                format!("The name {} is taken. Choose another.", quote(&name))
            }
        }
    }
}

pub enum CreateRefusal {
    NameTaken(String),
    ServerFull(usize),
    OutsideServer,
    CannotPost(Vec<&'static str>),
    NoPoints(String),
}

impl From<CreateRefusal> for String {
    fn from(refusal: CreateRefusal) -> Self {
        match refusal {
            CreateRefusal::NameTaken(name) => {
                format!("This server already has a campaign called {}. Choose another name.", quote(&name))
            }
            CreateRefusal::ServerFull(most) => {
                format!(
                    "A server may have {most} open at once. End one with `/gm end` first.",
                    most = count(most, "campaign")
                )
            }
            CreateRefusal::OutsideServer => "Use this in a channel of your club's server.".into(),
            CreateRefusal::CannotPost(lacks) => {
                format!("I cannot post reports in this channel. Give me {} here, or use another.", list(lacks, "and"))
            }
            CreateRefusal::NoPoints(unit) => {
                format!("These rules count armies by the {unit}, so they take no `points`. Leave it out.")
            }
        }
    }
}

pub enum LobbyRefusal {
    Started(String),
    Over(String),
    TooLateToJoin(String),
    Full(usize),
    InPlay,
    NotJoined,
    TooFew { fewest: usize, seats: usize },
    TooMany { most: usize, seats: usize },
}

impl From<LobbyRefusal> for String {
    fn from(refusal: LobbyRefusal) -> Self {
        match refusal {
            LobbyRefusal::Started(campaign) => {
                format!("{campaign} has already started. `/campaign status` shows how it stands.")
            }
            LobbyRefusal::Over(campaign) => {
                format!("{campaign} is over. `/campaign create` opens another.")
            }
            LobbyRefusal::TooLateToJoin(campaign) => {
                Self::from(LobbyRefusal::Started(campaign)) + " Its organiser can still let you in, with `/gm admit`."
            }
            LobbyRefusal::Full(most) => {
                format!("These rules have room for {most} realms. Open a second campaign for the rest.")
            }
            LobbyRefusal::InPlay => {
                "Your realm is in play. Give it to someone with `/campaign handover`, or leave it to the \
                 computer with `/campaign away`."
                    .into()
            }
            LobbyRefusal::NotJoined => "You have not joined, so there is nothing to leave.".into(),
            LobbyRefusal::TooFew { fewest, seats } => {
                let remedy = "Wait for players to join, or add a rival with `/campaign computer`.";
                let there = if seats == 1 { "is 1".into() } else { format!("are {seats}") };
                format!("It takes {fewest} realms to start, and there {there}. {remedy}")
            }
            LobbyRefusal::TooMany { most, seats } => {
                format!("These rules have room for {most} realms, and there are {seats}. Use `/gm remove`.")
            }
        }
    }
}

pub enum LobbyNotice {
    Joined { who: UserId, realm: String, sides: String, renamed: bool, realms: usize },
    YouJoined(String),
    Left(String),
    YouLeft,
    Computers { seated: Vec<(String, Temper)>, realms: usize },
}

impl From<LobbyNotice> for String {
    fn from(notice: LobbyNotice) -> Self {
        match notice {
            LobbyNotice::Joined { who, realm, sides, renamed, realms } => {
                let verb = if renamed { "now rules" } else { "joins as" };
                format!("{who} {verb} **{realm}**{sides}. That makes {}.", count(realms, "realm"))
            }
            LobbyNotice::YouJoined(realm) => {
                format!("You will rule **{realm}**. When the campaign starts, I will send you your map in private.")
            }
            LobbyNotice::Left(realm) => {
                format!("**{realm}** has left.")
            }
            LobbyNotice::YouLeft => "You have left. You can join again until the campaign starts.".into(),
            LobbyNotice::Computers { seated, realms } => {
                let seated = seated.iter().map(|(name, temper)| format!("**{name}** ({})", temper.id()));
                format!("The computer will rule {}. That makes {}.", list(seated, "and"), count(realms, "realm"))
            }
        }
    }
}
pub const PLACE_FOR_REPORTS: &str = "place for reports";

/// A kind of fog, with what it means.
pub fn fog(fog: Fog) -> &'static str {
    match fog {
        Fog::Open => "open: everyone sees the whole map",
        Fog::Scouted => "scouted: owners are public, and forces are seen only nearby",
        Fog::Blind => "blind: owners and capitals are secret, and forces are seen only nearby",
    }
}

pub fn organiser_panel(heading: &Heading, rules: &Rules, text: impl Into<String>) -> Message {
    let options = (!rules.book.options.is_empty()).then(|| heading.button("Options", Action::Options));
    let buttons = [heading.button("Join", Action::Join), heading.button("Add a computer", Action::AddComputer)];
    let start = heading.button("Start", Action::Start).tone(Tone::Good);
    Message::new(text).buttons(buttons.into_iter().chain(options).chain([start]))
}

/// With `recommend`, setting up a season also takes the rulebook that is recommended for clubs.
pub fn created(heading: &Heading, rules: &Rules, timing: String, season: String, recommend: bool) -> Message {
    let text = "is open, and you are its organiser. You need not play.\nPress Start once everyone has joined. To play \
        alone or to try it out, join and add a computer ruler.";
    let club = "If you meet on a set night, press **Set up a club season**: everyone then gets a game every week.";
    let text = stack([format!("{} {text}", heading.bold_name()), timing, club.into(), season]);
    let set_up = heading.button("Set up a club season", Action::Season(recommend)).tone(Tone::Main);
    organiser_panel(heading, rules, text).buttons([set_up])
}

/// Stands above the first question of the set-up.
pub fn created_for_guide(heading: &Heading, rules: &Rules) -> Message {
    let text = "is open, and you are its organiser. You need not play. **A few taps below will set it up.**";
    let set_up = heading.button("Set up a club season", Action::Season(true));
    organiser_panel(heading, rules, format!("{} {text}", heading.bold_name())).buttons([set_up])
}

pub struct LobbyPage {
    pub solo: bool,
    pub schedule: Schedule,
    pub zone: Zone,
    pub turns: Option<u32>,
    pub organisers: Vec<UserId>,
    pub season: String,
    /// Who has joined.
    pub seats: String,
}

impl LobbyPage {
    pub fn message(self, heading: &Heading, rules: &Rules) -> Message {
        let schedule = escape(&crate::present::time::schedule(&self.schedule, self.zone));
        let length = self
            .turns
            .map_or_else(|| "no last turn".into(), |turns| format!("{} in all", count(turns as usize, "turn")));
        let armies = match rules.mechanics.unit() {
            Some(unit) => format!("Armies are counted by the {unit}."),
            None if !rules.has_forces() => format!("Games are of {} points.", number(rules.game_size(1))),
            None => format!("Armies start at {} points.", number(rules.banner_points)),
        };
        let facts = [
            format!("Rules: {}. {}", rules.book.name, rules.book.about),
            format!("A turn runs {schedule}; {length}."),
            match rules.fog {
                _ if rules.has_forces() => format!("{armies} Fog is {}.", fog(rules.fog)),
                Fog::Blind => format!("{armies} Who owns what is secret."),
                _ => armies,
            },
            format!("Organiser: {}", list(self.organisers, "and")),
        ];
        let text = stack([
            format!("## {} is open to join", escape(&heading.name)),
            match rules.has_orders() {
                true => "You give secret orders on a map, and fight the battles on a real table. I am the game master.",
                false => "You play on a real table, and I keep the map and the score.",
            }
            .into(),
            bullets(facts),
            if self.solo { super::solo::ANNOUNCED.into() } else { String::new() },
            self.season,
            self.seats,
        ]);
        Message::new(text)
            .buttons([heading.button("Join", Action::Join).tone(Tone::Main), heading.button("Rules", Action::Rules)])
    }
}

/// Who rules a realm, to follow its name. `played` is whether a person decides for it now.
pub fn ruled_by(players: &[UserId], played: bool) -> String {
    let computer = (!played).then(|| if players.is_empty() { "computer" } else { "away" }.into());
    let rulers: Vec<_> = players.iter().map(|user| user.mention()).chain(computer).collect();
    format!(" ({})", if rulers.is_empty() { "no player".into() } else { rulers.join(", ") })
}

pub fn join_form(heading: &Heading, name: String, limit: u16) -> Form {
    Form {
        title: "Join the campaign".into(),
        control: heading.control(Action::Join),
        label: "Realm name".into(),
        hint: "Redmarch".into(),
        text: name,
        limit,
    }
}

/// `admins` names the realms whose players can read every channel.
pub fn where_reports_go(by_dm: bool, admins: &[String]) -> String {
    let names = list(admins, "and");
    let reason = format!("the player of {names} can read every channel, as the server's owner or an administrator");
    match (by_dm, admins.is_empty()) {
        (false, true) => "Each player has a private channel for their map and reports.".into(),
        (false, false) => format!("⚠️ Reports go to private channels, as the organiser chose, but {reason}."),
        (true, true) => "Maps and reports come by DM.".into(),
        (true, false) => format!("Maps and reports come by DM, because {reason}."),
    }
}

/// Ends the first gazette.
pub fn opening_notes(season: String, reports: String, hash: &str) -> String {
    let dice = format!("-# The dice are sealed, and can be checked at the end against this SHA-256: {hash}");
    let host = "-# No player sees another's secrets, and I announce it if an organiser looks. Whoever hosts the bot can \
        read its database.";
    stack([season, reports, dice, host.into()])
}

pub fn started(turn: u32, deadline: &str) -> String {
    let opening = if turn == 0 {
        "Turn 1 opens once the realms have made their first choices.".into()
    } else {
        format!("Turn {turn} is open.")
    };
    format!("{opening} Each player is being sent their map.\n{deadline}")
}
