fn main() {
    logpane_web::app::start();
}
