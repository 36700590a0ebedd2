//! The gateway: hello, identify, heartbeats and events. It resumes nothing, so a bot that asks to must identify anew.

use std::sync::Arc;

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use serde_json::{Value, json};
use serenity::model::gateway::GatewayIntents;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::json::text;
use super::refusal::Rule;
use super::world::{Shared, World};
use super::{TOKEN, payloads};

const DISPATCH: u64 = 0;
const HEARTBEAT: u64 = 1;
const IDENTIFY: u64 = 2;
const PRESENCE: u64 = 3;
const RESUME: u64 = 6;
const INVALID_SESSION: u64 = 9;
const HELLO: u64 = 10;
const HEARTBEAT_ACK: u64 = 11;

/// The way to the bot that identified last.
pub struct Link {
    frames: UnboundedSender<Value>,
    sequence: u64,
    pub intents: GatewayIntents,
}

impl Link {
    pub fn dispatch(&mut self, event: &str, data: Value) {
        self.sequence += 1;
        // A socket that has just closed loses the event, as it would with Discord.
        let _ = self.frames.send(json!({"op": DISPATCH, "t": event, "s": self.sequence, "d": data}));
    }
}

/// A close code and its reason.
type Close = (u16, &'static str);

pub async fn converse(mut socket: WebSocket, shared: Arc<Shared>) {
    let (frames, mut outgoing) = unbounded_channel();
    let _ = frames.send(json!({"op": HELLO, "d": {"heartbeat_interval": 41_250}}));
    loop {
        tokio::select! {
            () = shared.closing.cancelled() => break,
            Some(frame) = outgoing.recv() => {
                if socket.send(Message::text(frame.to_string())).await.is_err() {
                    break;
                }
            }
            incoming = socket.recv() => match incoming {
                Some(Ok(Message::Text(frame))) => {
                    if let Err((code, reason)) = shared.write(|world| receive(world, &frame, &frames)) {
                        shared.write(|world| world.violate(Rule::Gateway, format!("the gateway closed with {code}: {reason}")));
                        let _ = socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await;
                        break;
                    }
                }
                // Reading on after a close frame is what sends the answer to it.
                Some(Ok(Message::Close(_))) => hang_up(&shared, &frames),
                Some(Ok(_)) => {}
                Some(Err(_)) | None => break,
            },
        }
    }
    hang_up(&shared, &frames);
}

fn hang_up(shared: &Shared, frames: &UnboundedSender<Value>) {
    shared.write(|world| world.link.take_if(|link| link.frames.same_channel(frames)));
}

fn receive(world: &mut World, frame: &str, frames: &UnboundedSender<Value>) -> Result<(), Close> {
    let frame: Value = serde_json::from_str(frame).map_err(|_| (4002, "Error while decoding payload."))?;
    let answer = match frame["op"].as_u64() {
        Some(HEARTBEAT) => json!({"op": HEARTBEAT_ACK}),
        Some(RESUME) => json!({"op": INVALID_SESSION, "d": false}),
        Some(IDENTIFY) => return identify(world, &frame["d"], frames),
        Some(PRESENCE) => return Ok(()),
        _ => return Err((4001, "Unknown opcode.")),
    };
    let _ = frames.send(answer);
    Ok(())
}

fn identify(world: &mut World, data: &Value, frames: &UnboundedSender<Value>) -> Result<(), Close> {
    if text(&data["token"]).trim_start_matches("Bot ") != TOKEN {
        return Err((4004, "Authentication failed."));
    }
    let intents = data["intents"].as_u64().and_then(GatewayIntents::from_bits).ok_or((4013, "Invalid intent(s)."))?;
    if intents.is_privileged() {
        return Err((4014, "Disallowed intent(s)."));
    }
    let mut link = Link { frames: frames.clone(), sequence: 0, intents };
    link.dispatch("READY", payloads::ready(world));
    if intents.guilds() {
        world.guilds.values().for_each(|guild| link.dispatch("GUILD_CREATE", payloads::guild_create(world, guild)));
    }
    world.link = Some(link);
    Ok(())
}
