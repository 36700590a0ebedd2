//! The gateway, and the rules for answering an interaction. Here the test itself plays the bot.

use std::time::Duration;

use chrono::TimeDelta;
use serde_json::{Value, json};
use serenity::all::*;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use warcouncil::internals::practice::stand_in::{Refused, Rule, TOKEN};

use super::{Club, http, refusal, toy_bot};

const BRIEF: Duration = Duration::from_millis(50);
const AMPLE: Duration = Duration::from_secs(30);

struct Relay {
    interactions: UnboundedSender<Interaction>,
    greetings: UnboundedSender<String>,
}

#[serenity::async_trait]
impl EventHandler for Relay {
    async fn ready(&self, _: Context, ready: Ready) {
        let _ = self.greetings.send(ready.user.name.clone());
    }

    async fn guild_create(&self, _: Context, guild: Guild, _: Option<bool>) {
        let _ = self.greetings.send(guild.name);
    }

    async fn interaction_create(&self, _: Context, interaction: Interaction) {
        let _ = self.interactions.send(interaction);
    }
}

async fn client(
    club: &Club,
    intents: GatewayIntents,
) -> (Client, UnboundedReceiver<Interaction>, UnboundedReceiver<String>) {
    let ((interactions, inbox), (greetings, greeted)) = (unbounded_channel(), unbounded_channel());
    (
        toy_bot::connect(http(&club.discord.url(), TOKEN), intents, Relay { interactions, greetings }).await,
        inbox,
        greeted,
    )
}

async fn next<T>(from: &mut UnboundedReceiver<T>) -> T {
    tokio::time::timeout(AMPLE, from.recv()).await.expect("serenity did not understand the event").unwrap()
}

async fn connected() -> (Club, UnboundedReceiver<Interaction>) {
    let club = Club::open().await;
    club.http.create_global_commands(&toy_bot::commands()).await.unwrap();
    let (mut client, inbox, mut greeted) = client(&club, GatewayIntents::GUILDS).await;
    tokio::spawn(async move { client.start().await });
    let mut names = [next(&mut greeted).await, next(&mut greeted).await];
    names.sort();
    assert_eq!(names, ["club", "warcouncil"]);
    (club, inbox)
}

async fn callback(club: &Club, to: &Interaction, kind: u8, data: Value) -> serenity::Result<()> {
    club.http.create_interaction_response(to.id(), to.token(), &json!({"type": kind, "data": data}), Vec::new()).await
}

async fn follow_up(club: &Club, to: &Interaction) -> serenity::Result<Message> {
    club.http.create_followup_message(to.token(), &json!({"content": "more"}), Vec::new()).await
}

#[tokio::test]
async fn privileged_intents_close_the_gateway() {
    let club = Club::open().await;
    let outcome = client(&club, GatewayIntents::GUILD_MEMBERS).await.0.start().await;
    assert!(matches!(outcome, Err(Error::Gateway(GatewayError::DisallowedGatewayIntents))), "{outcome:?}");
    assert_eq!(club.broken_rules(), [Rule::Gateway]);
}

#[tokio::test]
async fn an_interaction_tells_of_permissions_in_a_server_and_of_no_server_in_a_dm() {
    let (club, mut inbox) = connected().await;
    let mut sent = Vec::new();
    for (person, channel) in
        [(&club.olive, club.server.general), (&club.red, club.server.general), (&club.red, club.red.dm())]
    {
        let (reply, ()) = tokio::join!(person.run(channel, "/orders show"), async {
            let interaction = next(&mut inbox).await;
            callback(&club, &interaction, 4, json!({"content": "x"})).await.unwrap();
            sent.push(interaction.command().unwrap());
        });
        assert!(reply.unwrap().acknowledged_in < Duration::from_secs(3));
    }
    let is_admin = |at: usize| sent[at].member.as_ref().unwrap().permissions.unwrap().administrator();
    assert!(is_admin(0) && !is_admin(1) && sent[1].app_permissions.unwrap().manage_channels());
    assert!(sent[2].guild_id.is_none() && sent[2].member.is_none() && sent[2].user.name == "red");
}

#[tokio::test]
async fn an_interaction_takes_one_callback_of_the_right_type() {
    let (club, mut inbox) = connected().await;
    club.discord.set_patience(AMPLE, AMPLE);
    let (reply, interaction) = tokio::join!(club.red.run(club.server.general, "/orders show"), async {
        let it = next(&mut inbox).await;
        assert_eq!(refusal(follow_up(&club, &it).await), (404, 10015));
        assert_eq!(refusal(callback(&club, &it, 7, json!({"content": "x"})).await), (400, 50035));
        let modal = json!({"custom_id": "m", "title": "t".repeat(46), "components": []});
        assert_eq!(refusal(callback(&club, &it, 9, modal).await), (400, 50035));
        callback(&club, &it, 5, json!({"flags": 64})).await.unwrap();
        assert_eq!(refusal(callback(&club, &it, 4, json!({"content": "x"})).await), (400, 40060));
        let edit =
            EditInteractionResponse::new().new_attachment(CreateAttachment::bytes([1], "a.png").description("A map"));
        it.as_command().unwrap().edit_response(&club.http, edit).await.unwrap();
        it
    });
    let reply = reply.unwrap();
    assert!(reply.is_private() && reply.contains("A map") && club.olive.sees().is_empty());
    follow_up(&club, &interaction).await.unwrap();
    assert!(!club.discord.refresh(&reply).is_private(), "a later follow-up has a privacy of its own");
    club.clock.set(club.clock.now() + TimeDelta::minutes(16));
    assert_eq!(refusal(follow_up(&club, &interaction).await), (401, 50027));
    use Rule::*;
    assert_eq!(
        club.broken_rules(),
        [DeadInteraction, WrongAcknowledgement, Limit, DoubleAcknowledgement, DeadInteraction]
    );
}

#[tokio::test]
async fn autocomplete_cannot_be_deferred_or_suggest_too_much() {
    let (club, mut inbox) = connected().await;
    club.discord.set_patience(AMPLE, AMPLE);
    let choices = |count| json!({"choices": vec![json!({"name": "n", "value": "v"}); count]});
    let (reply, ()) = tokio::join!(club.red.complete(club.red.dm(), "/orders move to:"), async {
        let it = next(&mut inbox).await;
        assert_eq!(refusal(callback(&club, &it, 5, json!({})).await), (400, 50035));
        assert_eq!(refusal(callback(&club, &it, 8, choices(26)).await), (400, 50035));
        callback(&club, &it, 8, choices(25)).await.unwrap();
    });
    assert_eq!(reply.unwrap().choices.len(), 25);
    assert_eq!(club.broken_rules(), [Rule::WrongAcknowledgement, Rule::Limit]);
}

#[tokio::test]
async fn a_deferred_update_edits_the_message_that_was_pressed() {
    let (club, mut inbox) = connected().await;
    let card = CreateMessage::new().content("Card").button(CreateButton::new("r").label("Ready"));
    let card = ChannelId::new(club.red.dm()).send_message(&club.http, card).await.unwrap();
    let (reply, pressed) = tokio::join!(club.red.press("Ready", None), async {
        let pressed = next(&mut inbox).await.message_component().unwrap();
        pressed.defer(&club.http).await.unwrap();
        pressed
    });
    let reply = reply.unwrap();
    assert!(reply.messages.is_empty() && pressed.message.id == card.id);
    pressed.edit_response(&club.http, EditInteractionResponse::new().content("Done")).await.unwrap();
    assert_eq!(club.discord.refresh(&reply).text(), "Done\n[Ready]");
}

#[tokio::test]
async fn silence_and_endless_thinking_are_violations() {
    let (club, mut inbox) = connected().await;
    club.discord.set_patience(BRIEF, BRIEF);
    assert!(matches!(club.red.run(club.red.dm(), "/orders show").await, Err(Refused::Unanswered(_))));
    assert_eq!(refusal(callback(&club, &next(&mut inbox).await, 5, json!({})).await), (404, 10062));

    club.discord.set_patience(AMPLE, BRIEF);
    let deferring = async { callback(&club, &next(&mut inbox).await, 5, json!({})).await.unwrap() };
    let (reply, ()) = tokio::join!(club.red.run(club.red.dm(), "/orders show"), deferring);
    assert!(matches!(reply, Err(Refused::Unanswered(_))));
    assert_eq!(club.broken_rules(), [Rule::LateAcknowledgement, Rule::LeftThinking]);
}
