//! Checks that a rulebook has everything that its mechanics will reach for, so that no turn can fail on it.

use super::Rulebook;
use crate::engine::battle::Margin;
use crate::engine::ids::ForceKind;
use crate::engine::mechanics::TableUse;
use crate::engine::quick::MARGIN_TABLE;

pub(super) fn faults(book: &Rulebook) -> Vec<String> {
    let mut faults = book.club.faults();
    faults.extend(book.map.check().err().map(|fault| format!("[map]: {fault}")));
    if !matches!(book.force, ForceKind::Banner | ForceKind::Army) {
        faults.push("`force` is `banner` or `army`".into());
    }
    if book.players().is_empty() {
        faults.push("`fewest-players` is more than `most-players`, or than the map has room for".into());
    }
    for (name, table) in &book.tables {
        faults.extend(table.fault().map(|fault| format!("[tables.{name}]: {fault}")));
    }
    check_table(book, "[odds]", &TableUse::new(MARGIN_TABLE, &Margin::ALL.map(Margin::id)), &mut faults);
    for (name, mechanic) in book.mechanics.named() {
        let user = format!("[mechanics.{name}]");
        faults.extend(mechanic.fault().map(|fault| format!("{user} {fault}")));
        for needed in mechanic.needs() {
            if !book.mechanics.has(needed) || (book.options.contains_key(*needed) && !book.options.contains_key(name)) {
                faults.push(format!("{user} needs [mechanics.{needed}], and not as an option"));
            }
        }
        for rival in mechanic.excludes().iter().filter(|rival| book.mechanics.has(rival)) {
            faults.push(format!("{user} cannot be used with [mechanics.{rival}]"));
        }
        for (section, lines, wanted) in
            [("decrees", &book.decrees, mechanic.decree_verbs()), ("texts", &book.texts, mechanic.texts())]
        {
            let missing = wanted.iter().filter(|id| !lines.contains_key(**id));
            faults.extend(missing.map(|id| format!("{user} needs a line about `{id}` under [{section}]")));
        }
        mechanic.tables().iter().for_each(|table| check_table(book, &user, table, &mut faults));
        for scenario in mechanic.scenarios().iter().filter(|scenario| !book.scenarios.contains_key(**scenario)) {
            faults.push(format!("{user} needs [scenarios.{scenario}]"));
        }
        for verb in mechanic.verbs().iter().filter(|verb| !book.orders.contains_key(verb)) {
            faults.push(format!("{user} needs a line about `{}` under [orders]", verb.id()));
        }
    }
    for option in book.options.keys().filter(|option| !book.mechanics.has(option)) {
        faults.push(format!("[options]: `{option}` needs [mechanics.{option}]"));
    }
    for topic in &book.topics {
        for table in topic.tables.iter().filter(|table| !book.tables.contains_key(*table)) {
            faults.push(format!("topic `{}` needs [tables.{table}]", topic.title));
        }
    }
    faults
}

fn check_table(book: &Rulebook, user: &str, needed: &TableUse, faults: &mut Vec<String>) {
    let name = &needed.name;
    let Some(table) = book.tables.get(name) else {
        return faults.push(format!("{user} needs [tables.{name}]"));
    };
    let known = |outcome: &str| needed.outcomes.is_empty() || needed.outcomes.iter().any(|it| it == outcome);
    for row in table.rows.iter().filter(|row| !known(&row.outcome)) {
        let (outcome, choices) = (&row.outcome, needed.outcomes.join(", "));
        faults.push(format!("[tables.{name}]: {user} has no outcome `{outcome}`; it knows {choices}"));
    }
}
