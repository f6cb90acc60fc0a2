# READMEs and manuals. Written for this project and model-labelled; every product in them is made up.
tune:
- text: |
    # snagl

    Finds dead links in a folder of Markdown files.

    ## Install

        pipx install snagl

    Python 3.10 or newer is required.

    ## Usage

    Point it at your docs with `snagl check docs/`. External links are slow, so in CI you may prefer
    `snagl check --offline docs/`, which skips them.
  questions:
    How do I install snagl?: pipx install snagl
    How do I skip external links?: ["snagl check --offline docs/", "--offline"]
- text: |
    CARE AND CLEANING

    Descaling. When the orange light flashes, fill the tank with equal parts water and white vinegar and press the Rinse button twice. The cycle takes about 12 minutes.

    Factory reset. Hold both cup buttons for five seconds. All lights blink, and your saved drink sizes are lost.

    Never immerse the machine in water.
  questions:
    How do I descale the machine?: fill the tank with equal parts water and white vinegar and press the Rinse button twice
    how do i reset it to factory settings: Hold both cup buttons for five seconds
- text: |
    ## Development

    Start the database first:

    ```sh
    docker compose up -d postgres
    ```

    Then apply the migrations and run the server, which listens on port 4000:

    ```sh
    npm run db:migrate
    npm run dev
    ```

    Tests need no database. Run them with:

    ```sh
    npm test -- --watch=false
    ```
  questions:
    How do I start the database?: docker compose up -d postgres
    How can I run the tests?: npm test -- --watch=false
- text: |
    Managing your account

    You can change your password under Settings > Security > Password. You will be signed out on other devices.

    To download a copy of your notes, open the File menu and choose Export all. We e-mail you a link when the archive is ready, usually within the hour.

    Deleting an account cannot be undone.
  questions:
    How do I change my password?: ["Settings > Security > Password", "under Settings > Security > Password"]
    How do I get a copy of all my notes?: open the File menu and choose Export all
- text: |
    BURROW(1)

    burrow keeps encrypted snapshots of a directory.

    EXAMPLES
      Take a snapshot of your home directory:
          burrow save ~/ --tag nightly

      List what is stored:
          burrow ls

      Delete snapshots older than a month:
          burrow prune --keep 30d
  questions:
    How do I remove old snapshots?: burrow prune --keep 30d
    How do I see my snapshots?: burrow ls
- text: |
    Pairing a new remote

    1. Unplug the fan for ten seconds.
    2. Plug it back in.
    3. Hold the Light key until the fan beeps.

    Winter mode

    Warm air gathers at the ceiling. To reverse the blades, stop the fan and slide the switch on the motor housing to the left.
  questions:
    How do I pair a remote?: "Unplug the fan for ten seconds.\n2. Plug it back in.\n3. Hold the Light key until the fan beeps"
    How do I make the fan spin the other way?: stop the fan and slide the switch on the motor housing to the left
test:
- text: |
    Tidewatch
    =========

    A terminal dashboard for your queues.

    On macOS, `brew install tidewatch` is all you need. Everyone else can build from source with
    `cargo install --locked tidewatch`.

    Configuration lives in `~/.config/tidewatch.toml`. Generate a commented starter file by running
    `tidewatch init --example`, then edit the broker address.
  questions:
    How do I install it on a Mac?: brew install tidewatch
    How do I create a config file?: tidewatch init --example
- text: |
    7. Everyday use

    Child lock: press and hold Temp and Spin together for three seconds. A padlock appears in the display.

    If the machine will not drain, the filter is probably blocked. To clean it, open the flap at the bottom right, unscrew the cap slowly and rinse the filter under a tap. Have a towel ready, as about a litre of water will come out.
  questions:
    How do I turn on the child lock?: press and hold Temp and Spin together for three seconds
    How do I clean the filter?: open the flap at the bottom right, unscrew the cap slowly and rinse the filter under a tap
- text: |
    ### Deploying

    Every merge to main goes to staging by itself. Production is manual:

    ```
    $ ./scripts/ship.sh --env prod
    ```

    If the error rate climbs, go back to the previous release straight away and investigate afterwards:

    ```
    $ ./scripts/ship.sh --rollback
    ```

    Logs are kept for 14 days.
  questions:
    How do I deploy to production?: ./scripts/ship.sh --env prod
    How do I undo a bad release?: ./scripts/ship.sh --rollback
- text: |
    Staff wiki / IT / FAQ

    Guest wifi
    Visitors can't use the staff network. Ask reception for a day voucher, which works on up to three devices.

    Locked out?
    After five wrong passwords your account locks. Go to unlock.example.com and enter the code we text you. The helpdesk cannot do this over the phone.
  questions:
    How do I get a visitor on the wifi?: Ask reception for a day voucher
    How do I unlock my account?: Go to unlock.example.com and enter the code we text you
- text: |
    ## Troubleshooting

    - **Stale thumbnails.** Pixelbin caches aggressively. Clear the cache with `pixelbin cache purge --all` and reload.
    - **Need more detail?** Set `PIXELBIN_LOG=debug` before starting the server to get verbose logs.
    - **Port in use.** Another copy is probably running.

    Still stuck? Open an issue and include your version.
  questions:
    How do I clear the cache?: pixelbin cache purge --all
    how to enable verbose logging: ["Set `PIXELBIN_LOG=debug` before starting the server", "PIXELBIN_LOG=debug", "Set `PIXELBIN_LOG=debug"]
- text: |
    Velo 3 cycle computer, quick guide

    Setting the clock
    1) Press MODE until the time shows.
    2) Hold SET for two seconds.
    3) Use the arrows, then press SET again.

    The battery lasts about a year. Replace it by twisting the back cover off with a coin and inserting a CR2032, plus side up. Your total distance is kept.
  questions:
    How do I set the time?: "Press MODE until the time shows.\n2) Hold SET for two seconds.\n3) Use the arrows, then press SET again"
    How do I change the battery?: ["twisting the back cover off with a coin and inserting a CR2032, plus side up", "twisting the back cover off with a coin and inserting a CR2032"]
