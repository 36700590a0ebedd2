//! From a battle's announcement to its result: one side reports, and the others confirm or dispute.

use super::archive::Archive;
use super::calendar::PATIENCE;
use super::lobby::one_of;
use super::record::{Claim, Fixture};
use super::request::{Answer, Refused, Reply, Score, refuse, say};
use super::{Campaign, lookups};
use crate::engine::battle::{Margin, Verdict};
use crate::engine::ids::{BattleId, RealmId};
use crate::engine::names::{self, fold};
use crate::engine::state::Phase;
use crate::engine::turn::{Input, Refusal};
use crate::engine::view::BattleView;
use crate::present::control::Action;
use crate::present::message::{Message, Tone, UserId};
use crate::present::text::{lines, list, moment, quote, stack};
use crate::present::{self, plain};

const FOUGHT: &str = "You fought in that battle, so you cannot rule on it. Report it as a player, or appoint a \
co-organiser with `/gm organiser`.";

impl Campaign {
    /// An open battle as a realm, or the public, sees it.
    pub(super) fn battle(&self, realm: Option<RealmId>, id: BattleId) -> Result<BattleView, Refused> {
        Ok(self.eyes(realm).view.open_battles().find(|battle| battle.id == id).ok_or(Refusal::NotOpen)?.clone())
    }

    fn own_battle(&self, realm: RealmId, id: BattleId) -> Result<BattleView, Refused> {
        let battle = self.battle(Some(realm), id)?;
        match battle.brief {
            Some(_) => Ok(battle),
            None => refuse("You are not in that battle. `/battle list` shows yours."),
        }
    }

    /// The sides that a person commands.
    pub(super) fn people_in(&self, id: BattleId) -> Vec<RealmId> {
        let players = self.state.battle(id).into_iter().flat_map(|battle| battle.players());
        players.filter(|&realm| self.is_played(realm)).collect()
    }

    fn fixture(&mut self, id: BattleId) -> &mut Fixture {
        self.record.fixtures.entry(id).or_default()
    }

    pub(super) fn claim(&self, id: BattleId) -> Option<&Claim> {
        self.record.fixtures.get(&id)?.claim.as_ref()
    }

    /// What settles a battle whose time is up: an unopposed report, or else the odds.
    pub(super) fn unplayed(&self, id: BattleId) -> Input {
        let unopposed = self.claim(id).filter(|claim| claim.stands.is_some());
        unopposed.map_or(Input::Quick(id), |claim| Input::Report(id, claim.verdict))
    }

    /// By its number, its place or its sides, as far as the realm knows them.
    pub(super) fn named_battle(&self, realm: Option<RealmId>, typed: &str) -> Result<BattleId, Refused> {
        let eyes = self.eyes(realm);
        let (voice, open): (_, Vec<_>) = (eyes.voice(), eyes.view.open_battles().collect());
        let answers_to = |battle: &&&BattleView| {
            let names = [battle.id.0.to_string(), format!("battle {}", battle.id.0), plain(&voice.fixture(battle))];
            let rivals =
                battle.sides.iter().filter(|_| battle.brief.is_some()).map(|&side| eyes.view.name(side).into());
            let place = battle.at.map(|at| self.rules.map[at].name.clone());
            names.into_iter().chain(place).chain(rivals).any(|name| fold(&name) == fold(typed))
        };
        match open.iter().filter(answers_to).collect::<Vec<_>>()[..] {
            [only] => Ok(only.id),
            _ if open.is_empty() => {
                refuse("There is no battle to settle now. `/campaign status` shows what is awaited.")
            }
            _ => {
                let listed = lines(open.iter().map(|battle| voice.announcement(battle)));
                refuse(format!("{} is not the name of one open battle. Give its number:\n{listed}", quote(typed)))
            }
        }
    }

    pub(super) fn read_score(&self, realm: Option<RealmId>, score: &Score) -> Result<(BattleId, Verdict), Refused> {
        let battle = self.battle(None, self.named_battle(realm, &score.battle)?)?;
        Ok((battle.id, self.read_verdict(&battle, score)?))
    }

    fn read_verdict(&self, battle: &BattleView, score: &Score) -> Result<Verdict, Refused> {
        let public = self.eyes(None);
        let sides = battle.sides.iter().map(|&side| (public.view.name(side), Some(side)));
        let listed = battle.sides.iter().map(|&side| public.voice().realm(side)).chain(["draw".into()]);
        let winner = names::find(&score.winner, sides.chain([("draw", None)]));
        let winner = winner.map_err(|miss| present::miss("side in that battle called", &miss, listed))?;
        let margins = Margin::ALL.map(|margin| (margin.id(), margin));
        let margin = score.margin.as_ref().map(|typed| one_of("margin", typed, &margins)).transpose()?;
        // A side that repeats a report need not repeat its margin.
        let claimed =
            self.claim(battle.id).map(|claim| claim.verdict).filter(|it| margin.is_none() && it.winner() == winner);
        Ok(claimed.unwrap_or(winner.map_or(Verdict::Draw, |side| Verdict::Won(side, margin.unwrap_or_default()))))
    }

    pub(super) fn list_battles(&self, user: UserId) -> Answer {
        self.started()?;
        let eyes = self.eyes(self.record.realm_of(user));
        let (voice, screens) = (eyes.voice(), eyes.screens());
        let line = |battle: &BattleView| {
            let state = match (battle.outcome, self.claim(battle.id)) {
                (Some(outcome), _) => format!(" Result: {}.", voice.verdict(outcome.verdict)),
                (_, Some(Claim { stands: None, .. })) => " The result is disputed.".into(),
                (_, Some(_)) => " A result awaits confirmation.".into(),
                _ => String::new(),
            };
            format!("{}{state}", voice.announcement(battle))
        };
        if eyes.view.battles.is_empty() {
            return say("There are no battles to fight now. They are announced once a turn's orders are carried out.");
        }
        let own = eyes.view.open_battles().filter(|battle| battle.brief.is_some());
        let buttons =
            own.map(|battle| screens.button(&format!("Brief for battle {}", battle.id.0), Action::Brief(battle.id)));
        Ok(Message::new(stack([lines(eyes.view.battles.iter().map(line)), screens.deadline()])).buttons(buttons).into())
    }

    /// A battle's brief, and any report of it that awaits the realm.
    pub(super) fn papers(&self, realm: RealmId, battle: &BattleView) -> Vec<Message> {
        std::iter::once(self.brief(realm, battle)).chain(self.confirmation(realm, battle.id)).collect()
    }

    pub(super) fn brief(&self, realm: RealmId, battle: &BattleView) -> Message {
        let rivals = battle.sides.iter().filter(|&&side| side != realm);
        let rivals = list(rivals.map(|&side| format!("{}{}", self.realm_name(side), self.ruled_by(side))), "and");
        self.eyes(Some(realm)).screens().brief(battle, format!("You play {rivals}."))
    }

    pub(super) fn show_brief(&self, realm: RealmId, id: BattleId) -> Answer {
        Ok(Reply::Private(self.papers(realm, &self.own_battle(realm, id)?)))
    }

    pub(super) fn show_scenario(&self, id: BattleId) -> Answer {
        lookups::rules(&self.rules, None, Some(&self.battle(None, id)?.scenario))
    }

    fn confirmation(&self, realm: RealmId, id: BattleId) -> Option<Message> {
        let claim = self.claim(id).filter(|claim| !claim.agreed.contains(&realm))?;
        let stands = format!("If you do not answer, it stands {}.", moment(claim.stands?));
        Some(self.eyes(Some(realm)).screens().claim(
            &self.battle(Some(realm), id).ok()?,
            claim.by,
            claim.verdict,
            &stands,
        ))
    }

    /// Reporting what another side reported confirms it, and reporting something else disputes it.
    pub(super) fn report(&mut self, realm: RealmId, id: BattleId, verdict: Verdict) -> Answer {
        let battle = self.own_battle(realm, id)?;
        if verdict.winner().is_some_and(|winner| !battle.sides.contains(&winner)) {
            return Err(Refusal::NotASide.into());
        }
        match self.claim(id) {
            Some(claim) if claim.by != realm && claim.verdict == verdict => return self.confirm(realm, id, verdict),
            Some(claim) if claim.by != realm && claim.stands.is_some() => return self.dispute(realm, id),
            Some(claim) if claim.verdict == verdict && claim.stands.is_none() => {
                return refuse("That report is disputed. Ask the other side to confirm it, or the organiser to rule.");
            }
            Some(claim) if claim.verdict == verdict => {
                return say("You have reported that already. It awaits confirmation.");
            }
            _ => {}
        }
        let stands = self.record.calendar.time(self.now) + PATIENCE;
        let stands = self.record.calendar.due(self.phase()).map_or(stands, |due| due.min(stands));
        // Once there has been a dispute, silence no longer counts as consent.
        let disputed = self.claim(id).is_some_and(|claim| claim.stands.is_none());
        let claim = Claim { by: realm, verdict, agreed: [realm].into(), stands: (!disputed).then_some(stands) };
        self.fixture(id).claim = Some(claim);
        let others: Vec<_> = self.people_in(id).into_iter().filter(|&side| side != realm).collect();
        if others.is_empty() {
            return self.confirm(realm, id, verdict);
        }
        let silence = match disputed {
            true => "It counts only if every side confirms it.".into(),
            false => format!("If nobody answers, it stands {}.", moment(stands)),
        };
        for &side in &others {
            let message =
                self.eyes(Some(side)).screens().claim(&self.battle(Some(side), id)?, realm, verdict, &silence);
            self.tell(side, message);
        }
        let eyes = self.eyes(Some(realm));
        let (result, others) = (eyes.voice().verdict(verdict), eyes.voice().realms(others));
        say(format!(
            "✅ You reported **{result}**. I have asked {others} to confirm. {silence}\nIf that was a slip, report again."
        ))
    }

    pub(super) fn confirm(&mut self, realm: RealmId, id: BattleId, verdict: Verdict) -> Answer {
        let battle = self.own_battle(realm, id)?;
        let people = self.people_in(id);
        let Some(claim) = self.fixture(id).claim.as_mut().filter(|claim| claim.verdict == verdict) else {
            return refuse("That report has since been changed. `/realm` shows the latest.");
        };
        claim.agreed.insert(realm);
        let unanimous = people.iter().all(|side| claim.agreed.contains(side));
        let eyes = self.eyes(Some(realm));
        let (result, effect) = (eyes.voice().verdict(verdict), eyes.voice().consequence(&battle, verdict));
        if !unanimous {
            return say(format!("✅ You confirmed **{result}**. Another side has still to confirm."));
        }
        self.apply([Input::Report(id, verdict)])?;
        let when = if self.phase() == Phase::Battles { "Once every battle of this turn is settled," } else { "So" };
        say(format!("✅ The result is **{result}**. {when} {effect}"))
    }

    pub(super) fn dispute(&mut self, realm: RealmId, id: BattleId) -> Answer {
        self.own_battle(realm, id)?;
        let (battle, referees) = (self.battle(None, id)?, self.referees(id));
        let Some(claim) = self.fixture(id).claim.as_mut().filter(|claim| claim.stands.is_some() && claim.by != realm)
        else {
            return refuse("There is no report of that battle for you to dispute. `/battle list` shows how it stands.");
        };
        claim.stands = None;
        let (by, verdict) = (claim.by, claim.verdict);
        let ruling = self.eyes(None).screens().dispute(&battle, by, verdict);
        referees.iter().for_each(|&referee| self.tell_person(referee, ruling.clone()));
        let next = match referees.is_empty() {
            true => "Every organiser fought in it, so please agree on a result and report it again.",
            false => "The organiser will rule, unless the sides agree on a result first.",
        };
        let lapse = if self.deadline().is_some() {
            " If it is unsettled at the deadline, the bot fights it by the odds."
        } else {
            ""
        };
        let fixture = self.eyes(None).voice().fixture(&battle);
        let text = format!("⚖️ {} disputes the reported result of {fixture}. {next}{lapse}", self.realm_name(realm));
        self.notice(text.clone());
        self.tell(by, Message::new(text));
        say(format!("You disputed the report. {next}{lapse}"))
    }

    /// The organisers who did not fight in a battle.
    fn referees(&self, id: BattleId) -> Vec<UserId> {
        let fought = |user| self.record.realm_of(user).is_some_and(|realm| self.people_in(id).contains(&realm));
        self.record.organisers.iter().copied().filter(|&user| !fought(user)).collect()
    }

    /// Rules on an open battle, or corrects a settled one, which is named by its number.
    pub(super) fn set_result(&mut self, user: UserId, score: &Score, archive: &Archive) -> Answer {
        let number = fold(&score.battle).trim_start_matches("battle").parse().ok().map(BattleId);
        let settled =
            number.filter(|&id| self.battle(None, id).is_err()).map(|id| self.settled(id, archive)).transpose()?;
        let Some(battle) = settled else {
            let (id, verdict) = self.read_score(None, score)?;
            return self.judge(user, id, verdict);
        };
        if self.record.realm_of(user).is_some_and(|realm| battle.sides.contains(&realm)) {
            return refuse(FOUGHT);
        }
        let (verdict, public) = (self.read_verdict(&battle, score)?, self.eyes(None));
        let ruling = format!("{} is **{}**", public.voice().fixture(&battle), public.voice().verdict(verdict));
        if battle.outcome.is_some_and(|outcome| outcome.verdict == verdict) {
            return refuse(format!("The result of {ruling} already."));
        }
        self.proclaim(user, &format!("corrected a result: {ruling}. What followed from it is worked out again."));
        match self.correct(battle.id, verdict, archive)? {
            Some(()) => say(format!("✅ {ruling}.")),
            None => refuse(
                "Orders have been carried out since that battle. `/gm rewind` them first, or mend the map with `/gm edit`.",
            ),
        }
    }

    pub(super) fn judge(&mut self, user: UserId, id: BattleId, verdict: Verdict) -> Answer {
        self.organiser(user)?;
        let battle = self.battle(None, id)?;
        if !self.referees(id).contains(&user) {
            return refuse(FOUGHT);
        }
        let public = self.eyes(None);
        let ruling = format!("{} is **{}**", public.voice().fixture(&battle), public.voice().verdict(verdict));
        self.proclaim(user, &format!("ruled that {ruling}."));
        self.apply([Input::Report(id, verdict)])?;
        say(format!("✅ {ruling}."))
    }

    /// The bot fights a battle once every person in it has asked.
    pub(super) fn ask_quick(&mut self, realm: RealmId, id: BattleId) -> Answer {
        let battle = self.own_battle(realm, id)?;
        let new = self.fixture(id).quick.insert(realm);
        let mut others = self.people_in(id);
        others.retain(|side| !self.record.fixtures[&id].quick.contains(side));
        if others.is_empty() {
            self.apply([Input::Quick(id)])?;
            return say("🎲 I have fought it by the odds. Your report has the dice.");
        }
        for &side in others.iter().filter(|_| new) {
            let eyes = self.eyes(Some(side));
            let (asker, fixture) = (self.realm_name(realm), eyes.voice().fixture(&self.battle(Some(side), id)?));
            let text = format!(
                "🎲 {asker} asks to settle {fixture} by the odds, with no game. To play it on the table, ignore this."
            );
            let agree = eyes.screens().button("Agree to a quick battle", Action::Quick(battle.id)).tone(Tone::Main);
            self.tell(side, Message::new(text).buttons([agree]));
        }
        say(format!("I have asked {} to agree to a quick battle.", self.eyes(None).voice().realms(others)))
    }
}
