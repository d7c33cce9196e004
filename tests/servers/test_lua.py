def test_a_server_that_is_nothing_but_data(desk):
    run = f'io.open("{desk.evidence}", "w"):close()\n'
    desk.check("work", {
        ".luarc.json": '{"runtime.plugin": "plugin.lua"}',
        "plugin.lua": run,
        "job.lua": "local M = {}\nfunction M.work() end\nreturn M\n",
        "use.lua": 'local job = require("job")\njob.work() -- => job.lua:2\nother.work() -- => nothing\n',
    })  # fmt: skip
    assert not desk.evidence.exists()
