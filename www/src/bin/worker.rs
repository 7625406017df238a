fn main() {
    logpane_web::worker::start();
}
