//! `/help`: what this person can do in this campaign now.

use super::desk;
use crate::engine::mechanics::Feature;
use crate::engine::rulebook::Rules;
use crate::engine::state::Phase;
use crate::engine::view::View;
use crate::present::Voice;
use crate::present::control::Action;
use crate::present::message::{Message, Tone};
use crate::present::screens::{Draft, Heading, Screens};
use crate::present::text::{bullets, stack};

const WHAT_I_AM: &str = "I am the game master of your club's map campaign. I keep the map and everyone's secrets. You \
    play the games on a real table, and tell me who won.";
const SMALL_PRINT: &str = "-# Only you see my replies, but for a free `/roll`. Whoever hosts the bot can read its \
    database: `/privacy` shows what it has of you.";

/// Where the reader stands in a campaign.
pub enum Standing {
    Lobby { joined: bool },
    Onlooker,
    Player(Box<View>, Draft),
    Over,
}

/// For someone who has no campaign here.
pub fn introduction() -> Message {
    let start = "**To start one,** use `/campaign create` in the channel that should have its news. It takes a few \
        taps, and you can try it alone against the computer.";
    Message::new(stack(["## Warcouncil", WHAT_I_AM, start, SMALL_PRINT].map(String::from)))
}

pub fn help(heading: &Heading, rules: &Rules, standing: Standing, organises: bool) -> Message {
    let button = |label, action| heading.button(label, action);
    let (text, first) = match standing {
        Standing::Lobby { joined: false } => {
            (format!("{WHAT_I_AM}\nThis campaign is open to join."), Some(button("Join", Action::Join)))
        }
        Standing::Lobby { joined: true } => {
            let wait = "You have joined. When the organiser starts the campaign, I send you your map and what to do.";
            (format!("{wait} Until then, `/campaign leave` takes you out."), None)
        }
        Standing::Onlooker => {
            let join = "You have no realm in this campaign. An organiser can give you one, with `/gm admit`.";
            (format!("{WHAT_I_AM}\n{}", if organises { "" } else { join }), Some(button("Standings", Action::Status)))
        }
        Standing::Player(view, draft) => {
            let screens = Screens { voice: Voice::new(rules, &view), heading };
            (for_player(screens, &draft), Some(screens.button("My realm", Action::Realm)))
        }
        Standing::Over => {
            let over =
                "This campaign is over. `/campaign chronicle` tells its story, and `/campaign create` opens another.";
            (over.into(), Some(button("Standings", Action::Status)))
        }
    };
    let organiser =
        organises.then(|| "You organise it. `/campaign manage` shows what needs you, and has your tools.".into());
    let buttons = first.map(|it| it.tone(Tone::Main)).into_iter().chain([button("Rules", Action::Rules)]);
    Message::new(stack(["## Help".into(), text, organiser.unwrap_or_default(), SMALL_PRINT.into()]))
        .buttons(buttons.chain(organises.then(|| desk::button(heading))))
}

fn for_player(screens: Screens, draft: &Draft) -> String {
    let (rules, view) = (screens.voice.rules, screens.voice.view);
    let has_game = view.open_battles().any(|battle| battle.brief.is_some());
    let commands = [
        (view.phase == Phase::Orders && rules.has_orders(), "`/orders show` to give your orders from menus"),
        (has_game, "`/battle list` to see your game and report it"),
        (rules.club.side_games.are_on(), "`/battle challenge` to offer a game, and `/battle log` to record one"),
        (!rules.teams.is_empty(), "`/campaign team` to see your team and write to it"),
        (true, "`/diplomacy send` to write to other realms, or the umpire"),
        (rules.mechanics.provides(Feature::Alliances), "`/diplomacy deal` to offer peace, an alliance or a trade"),
        (rules.mechanics.provides(Feature::Rosters), "`/roster set` to attach an army list, if you like"),
        (true, "`/campaign away` if you will miss a turn"),
        (true, "`/map`, `/log` and `/campaign status` to see how things stand"),
    ];
    stack([
        "**You need no commands.** I send you a message with buttons whenever there is something to do.".into(),
        format!("### Now\n{}", screens.owed(draft)),
        format!("### You can also use\n{}", bullets(commands.into_iter().filter(|it| it.0).map(|it| it.1.into()))),
    ])
}
