use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::tool;
use crate::app::App;
use crate::app::hooks::use_app;

impl App {
    /// The handler of a button that shows `dialog`.
    pub fn opens(&self, dialog: Html) -> Callback<MouseEvent> {
        self.on(move |app, _| app.show_dialog(dialog.clone()))
    }
}

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub title: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// A modal dialog, for `App::show_dialog`. Esc and its button close it, and the focus goes back to where it was.
#[component]
pub fn Dialog(props: &DialogProps) -> Html {
    let app = use_app();
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let dialog = node.cast::<HtmlDialogElement>().expect("it is drawn");
        _ = dialog.show_modal();
        move || dialog.close()
    });
    html! {
        <dialog ref={node} class={classes!("dialog", props.class.clone())} aria-labelledby="dialog-title"
            oncancel={app.on(|app, _| app.close_dialog())}>
            <header>
                <h2 id="dialog-title">{&props.title}</h2>
                {tool("×", "Close", app.on(|app, _| app.close_dialog()))}
            </header>
            <div class="dialog-body" tabindex="0" role="group" aria-labelledby="dialog-title">
                {props.children.clone()}
            </div>
        </dialog>
    }
}
