//! `report.html`: one page that needs nothing else, built from the world's declared interface.

mod chart;
mod curves;
pub(crate) mod fit;
mod people;
mod scenes;

pub(crate) use scenes::{caption, opening};

use crate::goal::Search;
use crate::scenario::Scenario;
use crate::summary::Summary;
use crate::tally::Tally;
use crate::words::{capitalised, counted};
use mindwright_core::{Diagnostics, Set};

/// Users' text as text, in an element or a quoted attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

/// A section, unless it has nothing to show. `content` is HTML.
fn section(heading: &str, lead: &str, content: &str) -> String {
    if content.is_empty() {
        return String::new();
    }
    format!(
        "<section>\n<h2>{}</h2>\n<p class=\"note\">{}</p>\n{content}\n</section>\n",
        escape(&capitalised(heading)),
        escape(lead)
    )
}

/// An empty row starts a further table.
fn tables(rows: &[Vec<String>]) -> String {
    rows.split(Vec::is_empty).filter(|rows| !rows.is_empty()).map(table).collect::<Vec<_>>().join("<br>\n")
}

fn table(rows: &[Vec<String>]) -> String {
    let line = |row: &Vec<String>, tag: &str| {
        format!("<tr>{}</tr>\n", row.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect::<String>())
    };
    let body: String = rows[1..].iter().map(|row| line(row, "td")).collect();
    format!(
        "<div class=\"scroll\"><table>\n<thead>{}</thead>\n<tbody>\n{body}</tbody>\n</table></div>",
        line(&rows[0], "th")
    )
}

pub(crate) fn page(
    scenario: &Scenario,
    summary: &Summary,
    tally: &Tally,
    searches: &[Search],
) -> Result<String, Diagnostics> {
    let title = escape(&summary.title);
    let mut body =
        format!("<header>\n<p class=\"kicker\">{title} · playtest of {}</p>\n", summary.rows_counted(summary.games));
    body += &match &summary.goal {
        Some(goal) => {
            format!("<h1>{}</h1>\n<p class=\"answer\">{}</p>\n", escape(&goal.question), escape(&goal.conclusion))
        }
        None => format!("<h1>{title}</h1>\n"),
    };
    if !summary.human.is_empty() {
        let lines = Vec::from_iter(summary.human.iter().map(|agreement| escape(&agreement.text)));
        body += &format!("<p class=\"answer\">{}</p>\n", lines.join("<br>"));
    }
    summary.warnings.iter().for_each(|warning| body += &format!("<p class=\"warning\">{}</p>\n", escape(warning)));
    let calibration = match &summary.calibration {
        Some(calibration) => &format!("The players are simulated. {calibration}"),
        None if scenario.is_experiment() => {
            "These are a model's results. The intervals show how they vary from seed to seed, \
            and not how well they fit people."
        }
        None => {
            "The players are simulated, and were not calibrated on people who played this game. \
            Use the results to compare designs, not to predict a person's score."
        }
    };
    body += &format!("<p class=\"note\">{}</p>\n</header>\n", escape(calibration));
    body += &curves::goal(scenario, searches);
    let with_people = Set::from_iter(summary.human_means.keys().map(|(_, metric)| *metric));
    body += &curves::metrics(scenario, summary, |metric| with_people.contains(&metric));
    body += &curves::steps(scenario, summary);
    body += &section(
        if summary.grouped_goal().is_some() { "Every group" } else { "Results" },
        &summary.footnote(),
        &tables(&summary.rows()),
    );
    body += &curves::metrics(scenario, summary, |metric| !with_people.contains(&metric));
    body.extend(people::percentiles(scenario, summary, tally));
    body.extend(people::by_parameter(scenario, tally));
    body += &scenes::heat_maps(scenario, tally)?;
    body += &scenes::replays(scenario, tally)?;
    let method = format!(
        "{} at each of {}, with seeds from {}. {}{} Fingerprint: {}.",
        summary.rows_counted(summary.runs),
        counted(summary.points.len() as u64, "point"),
        summary.seed,
        match summary.repeats {
            None => "The same command on the same sources gives the same results.",
            Some(true) =>
                "The same command on the same sources, and the same build of the game, gives the same results.",
            Some(false) => "The game does not repeat itself, so the same command gives other games.",
        },
        crate::calls::legend(&summary.command),
        summary.fingerprint
    );
    body += &section("Repeat this playtest", &method, &format!("<pre><code>{}</code></pre>", escape(&summary.command)));
    let script = format!("<script type=\"module\">\n{}</script>\n", include_str!("replay.js"));
    Ok(document(&format!("{title}: playtest"), &body, &script))
}

/// All three are HTML.
fn document(title: &str, body: &str, script: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{title}</title>\n\
         <style>\n{}</style>\n</head>\n<body>\n<main>\n{body}</main>\n{script}</body>\n</html>\n",
        include_str!("page.css")
    )
}
