package dev.patchbay.persist.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patchbay.api.Variables;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.WINDOWS)
@Timeout(60)
class WindowsFilesTest {
  private static final byte[] NEW = "new".getBytes(UTF_8);

  @TempDir Path scratch;

  private static void openToEveryone(Path file) throws IOException {
    UserPrincipal everyone =
        file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("Everyone");
    AclFileAttributeView view = Files.getFileAttributeView(file, AclFileAttributeView.class);
    List<AclEntry> acl = new ArrayList<>(view.getAcl());
    acl.add(
        AclEntry.newBuilder()
            .setType(AclEntryType.ALLOW)
            .setPrincipal(everyone)
            .setPermissions(AclEntryPermission.READ_DATA)
            .build());
    view.setAcl(acl);
  }

  @Test
  void createsPrivateFilesAndFolders() throws Exception {
    openToEveryone(scratch);
    Path file = scratch.resolve("a/b/file");
    PrivateFiles.write(file, NEW);
    assertThat(file).hasContent("new");
    for (Path made : List.of(file, file.getParent(), scratch.resolve("a"))) {
      assertThat(PrivateFiles.isPrivate(made)).as("%s", made).isTrue();
    }
  }

  @Test
  void tightensAFileThatOthersCouldRead() throws Exception {
    Path file = Files.createFile(scratch.resolve("log"));
    openToEveryone(file);
    assertThat(PrivateFiles.isPrivate(file)).isFalse();
    assertThat(PrivateFiles.howToMakePrivate(file)).startsWith("icacls ").contains("Everyone");
    PrivateFiles.append(file).close();
    assertThat(PrivateFiles.isPrivate(file)).isTrue();
  }

  @Test
  void replacesAFileOnceItsReaderHasClosedIt() throws Exception {
    Path file = Files.writeString(scratch.resolve("file"), "old");
    InputStream reader = new FileInputStream(file.toFile());
    assertThatThrownBy(() -> PrivateFiles.write(file, NEW)).isInstanceOf(IOException.class);
    assertThat(file).hasContent("old");
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      Future<?> closed =
          threads.submit(
              () -> {
                Thread.sleep(200);
                reader.close();
                return null;
              });
      PrivateFiles.write(file, NEW);
      closed.get();
    }
    assertThat(file).hasContent("new");
  }

  @Test
  void keepsItsFilesInTheApplicationDataFolders() throws Exception {
    Variables variables =
        new Variables(Map.of("UserProfile", "C:\\u", "HOME", "C:\\h", "appdata", "D:\\roaming"));
    assertThat(Folders.resolve(variables))
        .isEqualTo(
            new Folders(
                Path.of("C:\\u"),
                Path.of("D:\\roaming\\patchbay"),
                Path.of("C:\\u\\AppData\\Local\\patchbay")));
  }
}
