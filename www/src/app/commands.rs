//! What the keys do that belong to no one pane.

use yew::prelude::*;

use super::App;
use super::focus::focus_list;
use super::help::help_dialog;
use super::keys::Command;
use super::opening::Opening;
use super::query::GoToDialog;
use super::widgets::open_menu;

/// Says whether it took the command.
pub fn serve(app: &App, command: Command) -> bool {
    match command {
        Command::Help => app.show_dialog(help_dialog()),
        Command::Open => app.pick_files(Opening::Replace),
        _ if !app.state().is_open() => return false,
        Command::Step(stop, direction) => {
            app.step(stop, direction);
            focus_list();
        }
        Command::GoTo => app.show_dialog(html! { <GoToDialog /> }),
        Command::FullLog => app.toggle_full_log(),
        Command::Second => app.show_second(),
        Command::Wrap => app.update(|state| state.prefs.wrap ^= true),
        Command::Sidebar => app.update(|state| state.toggle_sidebar()),
        Command::Tab(index) => app.go_to_tab(index),
        Command::Share => open_menu("Share"),
        Command::Back => back_out(app),
        _ => return false,
    }
    true
}

/// Undoes one layer, the innermost first.
fn back_out(app: &App) {
    if app.state().drawer_open {
        app.update(|state| state.drawer_open = false);
    } else if app.state().details_open && app.state().selection.is_some() {
        app.update(|state| state.details_open = false);
    } else if app.state().suspended_view.is_some() {
        app.toggle_full_log();
    } else if !app.state().view.query.is_empty() {
        app.set_view(|view| view.query.clear());
    } else if app.state().is_filtered() {
        app.set_view(|view| {
            if view.filters.pop().is_none() {
                view.levels.clear();
                view.problems_only = false;
            }
        });
    } else {
        app.update(|state| state.selection = None);
    }
    focus_list();
}
